use std::hint::black_box;

fn depth(n: usize) -> usize {
    if n == 0 { 0 } else { black_box(depth(n - 1)) + 1 }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (task, n) = input.trim().split_once(' ').unwrap();
    let n: usize = n.parse().unwrap();
    if task == "1" {
        assert_eq!(depth(n), n);
        assert_eq!(std::thread::spawn(move || depth(n)).join().unwrap(), n);
    } else {
        let mut live = vec![Vec::new(); n];
        for i in 0..400 {
            live[i % n] = black_box(vec![1u8; 1 << 20]);
        }
    }
    if cfg!(ONLINE_JUDGE) {
        println!("ok");
    }
}
