// The interactor of examples/guess, with no header, so that the baseline can build it too.
#include <cstdio>

int main(int, char **arguments) {
    int n, secret, guess;
    char kind;
    if (fscanf(fopen(arguments[1], "r"), "%d %d", &n, &secret) != 2) return 3;
    printf("%d\n", n), fflush(stdout);
    for (int queries = 0; queries <= 10 && scanf(" %c %d", &kind, &guess) == 2; queries++) {
        if (kind == '!') return guess != secret;
        puts(secret >= guess ? "yes" : "no"), fflush(stdout);
    }
    return 1;
}
