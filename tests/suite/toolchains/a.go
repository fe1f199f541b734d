package main

import (
	"bytes"
	"fmt"
	"os"
)

var live [400][]byte

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) + 1
}

func main() {
	var task, n int
	fmt.Scan(&task, &n)
	if task == 1 && depth(n) != n {
		return
	}
	for i := 0; task == 2 && i < 400; i++ {
		live[i%n] = bytes.Repeat([]byte{1}, 1<<20)
	}
	if os.Getenv("ONLINE_JUDGE") != "" {
		fmt.Println("ok")
	}
}
