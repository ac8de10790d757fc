#include <iostream>
#include <string>

int main() {
    int low = 1, high;
    std::cin >> high;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        std::string reply;
        std::cout << "? " << middle << std::endl;
        std::cin >> reply;
        if (reply == "yes") low = middle;
        else high = middle - 1;
    }
    std::cout << "! " << low << std::endl;
}
