using System;
using System.Linq;
using System.Numerics;

class Solution {
    static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;

    static void Main() {
        var words = Console.ReadLine().Split().Select(word => (int)BigInteger.Parse(word)).ToArray();
        int task = words[0], n = words[1];
        if (task == 1 && Depth(n) != n) return;
        var live = new byte[n][];
        for (int i = 0; task == 2 && i < 400; i++) {
            var block = live[i % n] = new byte[1 << 20];
            for (int j = 0; j < block.Length; j += 4096) block[j] = 1;
        }
#if ONLINE_JUDGE
        Console.WriteLine("ok");
#endif
    }
}
