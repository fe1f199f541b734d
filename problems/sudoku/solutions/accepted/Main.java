import java.util.Scanner;

public class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        StringBuilder out = new StringBuilder();
        int n = in.nextInt();
        for (int k = 1; k <= n; k++) {
            boolean[][] seen = new boolean[27][10];
            boolean solved = true;
            for (int r = 0; r < 9; r++) {
                for (int c = 0; c < 9; c++) {
                    int value = in.nextInt();
                    if (value < 1 || value > 9) {
                        solved = false;
                        continue;
                    }
                    for (int unit : new int[] {r, 9 + c, 18 + r / 3 * 3 + c / 3}) {
                        solved &= !seen[unit][value];
                        seen[unit][value] = true;
                    }
                }
            }
            out.append("Instancia ").append(k).append(solved ? "\nSIM\n\n" : "\nNAO\n\n");
        }
        System.out.print(out);
    }
}
