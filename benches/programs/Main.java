// A correct discs solution, written as a contestant would.
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        int[] header = numbers(in);
        int n = header[0], m = header[1], sum = 0;
        int[][] discs = new int[n][];
        for (int i = 0; i < n; i++) discs[i] = numbers(in);
        for (int turns = header[2]; turns > 0; turns--) {
            int[] turn = numbers(in);
            for (int i = turn[0] - 1; i < n; i += turn[0]) {
                int[] old = discs[i].clone();
                for (int j = 0; j < m; j++) discs[i][(j + (turn[1] == 0 ? turn[2] : m - turn[2])) % m] = old[j];
            }
            int[][] next = new int[n][];
            for (int i = 0; i < n; i++) next[i] = discs[i].clone();
            int total = 0, count = 0;
            for (int i = 0; i < n; i++)
                for (int j = 0; j < m; j++) {
                    if (discs[i][j] == discs[i][(j + 1) % m]) next[i][j] = next[i][(j + 1) % m] = 0;
                    if (i + 1 < n && discs[i][j] == discs[i + 1][j]) next[i][j] = next[i + 1][j] = 0;
                    total += discs[i][j];
                    count += Integer.signum(discs[i][j]);
                }
            boolean erased = !Arrays.deepEquals(next, discs);
            discs = next;
            sum = 0;
            for (int[] disc : discs)
                for (int j = 0; j < m; j++) {
                    if (disc[j] > 0 && !erased) disc[j] += Integer.signum(total - disc[j] * count);
                    sum += disc[j];
                }
        }
        System.out.println(sum);
    }

    static int[] numbers(BufferedReader in) throws IOException {
        StringTokenizer words = new StringTokenizer(in.readLine());
        int[] numbers = new int[words.countTokens()];
        for (int i = 0; i < numbers.length; i++) numbers[i] = Integer.parseInt(words.nextToken());
        return numbers;
    }
}
