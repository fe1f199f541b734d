def depth(n)
  n.zero? ? 0 : depth(n - 1) + 1
end

task, n = gets.split.map(&:to_i)
if task == 1
  exit 1 if depth(n) != n
else
  live = []
  400.times { |i| live[i % n] = Array.new(1 << 17, i) }
end
puts "ok" if ENV["ONLINE_JUDGE"]
