object Solution {
    fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1

    @JvmStatic
    fun main(args: Array<String>) {
        val (task, n) = readLine()!!.split(" ").map { it.toInt() }
        if (task == 1) {
            check(depth(n) == n)
        } else {
            val live = arrayOfNulls<ByteArray>(n)
            for (i in 0 until 400) live[i % n] = ByteArray(1 shl 20)
        }
        if (System.getProperty("ONLINE_JUDGE") != null) println("ok")
    }
}
