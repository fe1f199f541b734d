//! The syntax of each built-in language.

use super::syntax::Form::*;
use super::syntax::Trait::*;
use super::syntax::{Quote, Syntax};

pub static ALL: [&Syntax; 13] = [
    &C,
    &RUST,
    &JAVA,
    &PYTHON,
    &JAVASCRIPT,
    &GO,
    &KOTLIN,
    &CSHARP,
    &PASCAL,
    &HASKELL,
    &RUBY,
    &PHP,
    &SHELL,
];

impl Syntax {
    /// The syntax of a built-in row of the table of languages.
    pub fn of_row(name: &str) -> Option<&'static Self> {
        let fits = |syntax: &&Self| syntax.rows.split(' ').any(|one| one == name);
        ALL.into_iter().find(fits)
    }

    /// The syntax of the files that have this lower-case extension, if it is known.
    pub fn of_extension(extension: &str) -> Option<&'static Self> {
        let fits = |syntax: &&Self| syntax.extensions.split(' ').any(|one| one == extension);
        ALL.into_iter().find(fits)
    }

    /// A syntax for any other language, which has strings and no comments.
    pub fn plain() -> &'static Self {
        &PLAIN
    }
}

const DOUBLE: Quote = Quote::escaped("\"", "\"");
const SINGLE: Quote = Quote::escaped("'", "'");
const TRIPLE_DOUBLE: Quote = Quote::escaped("\"\"\"", "\"\"\"").multiline();
const SLASH_STAR: (&str, &str) = ("/*", "*/");

const fn verbatim(open: &'static str) -> Quote {
    Quote::raw(open, "\"").with_escape("\"\"").multiline()
}

static PLAIN: Syntax = Syntax {
    rows: "",
    extensions: "",
    line_comments: &[],
    block_comments: &[],
    quotes: &[DOUBLE],
    forms: &[],
    traits: &[],
    library_fields: "",
    trivial_length: 60,
    keywords: "",
    library: "",
};

/// C and C++ share their headers. The words that only C++ reserves are names in C.
static C: Syntax = Syntax {
    rows: "c cpp",
    extensions: "c h inc def cpp cc cxx c++ hpp hh hxx h++ tpp tcc ipp inl",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[DOUBLE, SINGLE],
    forms: &[Parenthesised],
    traits: &[
        LinkedFiles,
        Arrows,
        TypedDefinitions,
        Preprocessor,
        Splices,
        DigitSeparators,
    ],
    library_fields: "first second",
    trivial_length: 60,
    keywords: "auto bool break case char const continue default define do double else endif enum \
        extern false float for goto if ifdef ifndef inline int long return short signed sizeof \
        static struct switch true typedef union unsigned void volatile while",
    library: "and catch class constexpr delete namespace new not nullptr operator or private \
        protected public template this throw try typename using virtual std cin cout cerr endl \
        fixed stdin stdout stderr EOF NULL INT_MAX INT_MIN LLONG_MAX LLONG_MIN size_t int32_t \
        int64_t uint32_t uint64_t string vector array deque list queue stack priority_queue set \
        multiset map unordered_map unordered_set pair greater less min max",
};

static RUST: Syntax = Syntax {
    rows: "rust",
    extensions: "rs",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[DOUBLE.multiline().with(&["{"]), SINGLE],
    forms: &[Hashed],
    traits: &[NestedComments, CharacterLiterals, FormatStrings],
    library_fields: "",
    trivial_length: 115,
    keywords: "as break const continue crate dyn else enum false fn for if impl in let loop match \
        mod move mut pub ref return self Self static struct super trait true type use where while",
    library: "bool char str f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize std \
        String Vec VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap Option None print \
        println eprintln format vec write writeln",
};

static JAVA: Syntax = Syntax {
    rows: "java",
    extensions: "java",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[TRIPLE_DOUBLE, DOUBLE, SINGLE],
    forms: &[],
    traits: &[LinkedFiles, TypedDefinitions, DollarInWords],
    library_fields: "length in out",
    trivial_length: 90,
    keywords: "abstract boolean break byte case catch char class continue default do double else \
        enum extends false final finally float for if implements import instanceof int interface \
        long new null package private protected public return short static super switch this \
        throw throws true try void while",
    library: "var record java System Math String Integer Long Double Character Scanner Locale \
        BufferedReader InputStreamReader IOException Arrays Collections List ArrayList LinkedList \
        Map HashMap TreeMap Set HashSet TreeSet",
};

static PYTHON: Syntax = Syntax {
    rows: "python pypy3 python2",
    extensions: "py py2 py3 pypy",
    line_comments: &["#"],
    block_comments: &[],
    quotes: &[
        Quote::escaped("f\"\"\"", "\"\"\"").multiline().with(&["{"]),
        Quote::escaped("f'''", "'''").multiline().with(&["{"]),
        Quote::escaped("f\"", "\"").with(&["{"]),
        Quote::escaped("f'", "'").with(&["{"]),
        TRIPLE_DOUBLE,
        Quote::escaped("'''", "'''").multiline(),
        DOUBLE,
        SINGLE,
    ],
    forms: &[],
    traits: &[IndentedBlocks],
    library_fields: "stdin stdout pi e",
    trivial_length: 70,
    keywords: "False None True and as assert break class continue def del elif else except \
        finally for from global if import in is lambda nonlocal not or pass raise return try \
        while with yield print",
    library: "abs all any bool chr dict float input int len list max min ord set sorted str sum \
        tuple math sys EOFError ValueError __name__",
};

static JAVASCRIPT: Syntax = Syntax {
    rows: "javascript",
    extensions: "js mjs cjs",
    line_comments: &["//", "#!"],
    block_comments: &[SLASH_STAR],
    quotes: &[
        Quote::escaped("`", "`").multiline().with(&["${"]),
        DOUBLE,
        SINGLE,
    ],
    forms: &[Regex],
    traits: &[OptionalSemicolons, DollarInWords],
    library_fields: "length size stdin stdout",
    trivial_length: 80,
    keywords: "async await break case catch class const continue default delete do else export \
        extends false finally for function if import in instanceof let new null of return static \
        super switch this throw true try typeof var while yield",
    library: "console process Math Number String BigInt Array Map Set Infinity undefined \
        parseInt parseFloat",
};

static GO: Syntax = Syntax {
    rows: "go",
    extensions: "go",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[Quote::raw("`", "`").multiline(), DOUBLE, SINGLE],
    forms: &[],
    traits: &[LinkedFiles, OptionalSemicolons],
    library_fields: "Stdin Stdout",
    trivial_length: 60,
    keywords: "break case chan const continue default defer else fallthrough for func go goto if \
        import interface map package range return select struct switch type var",
    library: "bool byte rune string int int32 int64 uint uint32 uint64 float32 float64 error true \
        false nil fmt bufio math os sort strconv strings",
};

static KOTLIN: Syntax = Syntax {
    rows: "kotlin",
    extensions: "kt",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[
        Quote::raw("\"\"\"", "\"\"\"")
            .multiline()
            .with(&["${", "$"]),
        DOUBLE.with(&["${", "$"]),
        SINGLE,
    ],
    forms: &[],
    traits: &[
        LinkedFiles,
        NestedComments,
        OptionalSemicolons,
        TrailingLambdas,
    ],
    library_fields: "length size first second",
    trivial_length: 70,
    keywords: "as break catch class continue do else false for fun if import in interface is null \
        object package private return super this throw true try val var when while",
    library: "Int Long Double Float String Char Boolean Array List Math System until downTo step \
        and or xor shl shr",
};

static CSHARP: Syntax = Syntax {
    rows: "csharp",
    extensions: "cs",
    line_comments: &["//"],
    block_comments: &[SLASH_STAR],
    quotes: &[
        verbatim("$@\"").with(&["{"]),
        verbatim("@$\"").with(&["{"]),
        Quote::escaped("$\"", "\"").with(&["{"]),
        verbatim("@\""),
        DOUBLE,
        SINGLE,
    ],
    forms: &[],
    traits: &[LinkedFiles, TypedDefinitions, Preprocessor],
    library_fields: "Length Count Key Value",
    trivial_length: 80,
    keywords: "as bool break byte case catch char class const continue decimal default do double \
        else enum false finally float for foreach if in int interface internal is long namespace \
        new null object out override private protected public readonly ref return short static \
        string struct switch this throw true try uint ulong using var void while",
    library: "System Console Convert Math Array String List Dictionary HashSet Queue Stack",
};

static PASCAL: Syntax = Syntax {
    rows: "pascal",
    extensions: "pas pp dpr",
    line_comments: &["//"],
    block_comments: &[("{", "}"), ("(*", "*)")],
    quotes: &[Quote::raw("'", "'")],
    forms: &[],
    traits: &[Caseless, NestedComments],
    library_fields: "",
    trivial_length: 55,
    keywords: "and array begin case const div do downto else end for function if implementation \
        in interface mod nil not of or procedure program record repeat set shl shr then to type \
        unit until uses var while with xor",
    library: "boolean byte char double extended int64 integer longint real string true false \
        break continue exit eof readln writeln",
};

static HASKELL: Syntax = Syntax {
    rows: "haskell",
    extensions: "hs",
    line_comments: &["--"],
    block_comments: &[("{-", "-}")],
    quotes: &[DOUBLE.multiline(), SINGLE],
    forms: &[],
    traits: &[
        NestedComments,
        OptionalSemicolons,
        Primes,
        CharacterLiterals,
    ],
    library_fields: "",
    trivial_length: 52,
    keywords: "case class data deriving do else if import in instance let module newtype of \
        qualified then type where",
    library: "Bool Char Double Float IO Int Integer Maybe String True False Just Nothing abs all \
        and any ceiling concat concatMap div drop dropWhile elem even filter floor foldl foldr \
        fromIntegral fst gcd getContents getLine head init interact last lcm length lines map \
        mapM_ max maximum min minimum mod not null odd or otherwise print printf product putStr \
        putStrLn quot read readLn rem replicate return reverse round show snd sort sqrt sum tail \
        take takeWhile unlines unwords words zip zipWith",
};

static RUBY: Syntax = Syntax {
    rows: "ruby",
    extensions: "rb",
    line_comments: &["#"],
    block_comments: &[("=begin", "\n=end"), ("__END__\n", "\0")],
    quotes: &[DOUBLE.multiline().with(&["#{"]), SINGLE.multiline()],
    forms: &[Regex, Percent, Here("<<")],
    traits: &[OptionalSemicolons, CallsWithoutParentheses, TrailingLambdas],
    library_fields: "",
    trivial_length: 45,
    keywords: "and begin break case class def do else elsif end ensure false for if in module \
        next nil not or rescue return self then true unless until when while yield",
    library: "gets loop print printf puts require require_relative Array Hash Math STDIN to_i to_f",
};

static PHP: Syntax = Syntax {
    rows: "php",
    extensions: "php",
    line_comments: &["//", "#"],
    block_comments: &[SLASH_STAR],
    quotes: &[DOUBLE.multiline().with(&["$"]), SINGLE.multiline()],
    forms: &[Here("<<<")],
    traits: &[Caseless, Arrows, DollarInWords, Tags],
    library_fields: "",
    trivial_length: 45,
    keywords: "and array as break case catch class const continue default do echo else elseif \
        false fn for foreach function global if include include_once list new null or php print \
        private public require require_once return static switch $this throw true try use while",
    library: "bool float int string stdin stdout php_eol php_int_max php_int_min",
};

static SHELL: Syntax = Syntax {
    rows: "shell",
    extensions: "sh bash",
    line_comments: &["#"],
    block_comments: &[],
    quotes: &[
        DOUBLE.multiline().with(&["${", "$(", "$"]),
        Quote::escaped("$'", "'").multiline(),
        Quote::raw("'", "'").multiline(),
    ],
    forms: &[Here("<<")],
    traits: &[OptionalSemicolons, SpaceBeforeComments, BareEscapes],
    library_fields: "",
    trivial_length: 45,
    keywords: "case do done elif else esac fi for function if in then until while",
    library: "awk bc break cat continue cut declare echo exit expr grep head let local printf read \
        return sed seq sort tail test tr uniq wc eq ge gt le lt ne",
};
