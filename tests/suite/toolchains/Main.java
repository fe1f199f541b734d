public class Main {
    static int depth(int n) {
        return n == 0 ? 0 : depth(n - 1) + 1;
    }

    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int task = in.nextInt(), n = in.nextInt();
        if (task == 1 && depth(n) != n) return;
        byte[][] live = new byte[n][];
        for (int i = 0; task == 2 && i < 400; i++) live[i % n] = new byte[1 << 20];
        if (System.getProperty("ONLINE_JUDGE") != null) System.out.println("ok");
    }
}
