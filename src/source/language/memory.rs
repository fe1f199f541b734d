//! The placeholders that tell a runtime of the memory limit, such as `{heap_mib}` and
//! `{memory_mib/16}`.

/// What a virtual machine takes beside its heap, in MiB.
const RUNTIME_MIB: u64 = 44;

pub fn has_placeholder(word: &str) -> bool {
    fill(word, 256) != word
}

/// Fills in a word's placeholders for a limit of `mib`, which is at least 16.
pub fn fill(word: &str, mib: u64) -> String {
    let mut pieces = word.split('{');
    let mut filled = pieces.next().unwrap_or("").to_owned();
    for piece in pieces {
        if let Some((placeholder, rest)) = piece.split_once('}')
            && let Some(value) = evaluate(placeholder, mib)
        {
            filled += &format!("{value}{rest}");
        } else {
            filled += &format!("{{{piece}");
        }
    }
    filled
}

/// Evaluates `name*factor/divisor`, where the factor and the divisor are optional. The result is
/// at least 1, since runtimes take 0 to mean their default.
fn evaluate(placeholder: &str, mib: u64) -> Option<u64> {
    let (product, divisor) = placeholder.split_once('/').unwrap_or((placeholder, "1"));
    let (name, factor) = product.split_once('*').unwrap_or((product, "1"));
    let product = amount(name, mib)?.checked_mul(factor.parse().ok()?)?;
    Some(product.checked_div(divisor.parse().ok()?)?.max(1))
}

fn amount(name: &str, mib: u64) -> Option<u64> {
    // A runtime's own stack check must come before the system's, and Java takes 1 GiB at most.
    let stack_kib = (mib * 1024 - 2048).min(1 << 20);
    // The runtime needs room beside the heap, or garbage alone would pass the limit.
    let heap_mib = mib.saturating_sub(RUNTIME_MIB).max(mib / 4);
    match name {
        "memory_mib" => Some(mib),
        "memory_bytes" => Some(mib << 20),
        "heap_mib" => Some(heap_mib),
        // An eighth of the limit is left for the young generation.
        "old_mib" => Some((heap_mib - mib / 8).max(mib * 3 / 8)),
        "stack_kib" => Some(stack_kib),
        "stack_bytes" => Some(stack_kib << 10),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_known_placeholders_are_filled() {
        assert_eq!(fill("{heap_mib}m,{memory_mib/16}", 256), "212m,16");
        assert_eq!(fill("{memory_mib/32} {old_mib*3/2}", 16), "1 9");
        for other in ["${HOME}", "{tool}", "{", "{}", "{memory_mib/0}"] {
            assert!(!has_placeholder(other), "{other}");
        }
    }
}
