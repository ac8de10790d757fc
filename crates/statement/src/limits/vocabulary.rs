//! What the words that no phrase has taken may be, for a sentence to count as understood.

use crate::pattern::Pattern;

/// English words that promise nothing.
const FILLER: &str = "a all also an and any are array arrays as be both by case cases character \
    characters composed consist consisting consists contain containing contains each either element \
    elements entirely entries entry event events every following follows for formed from given has \
    have here hold holds in input inputs integer integers is it its letter letters long made \
    moreover must number numbers numerical numeric of one only operation operations pair pairs queries \
    query real satisfied satisfies satisfy satisfying sequence single such test tests that the \
    their them then there these they this to triple triples tuples up value values where which \
    whole whose will with word words do does shall should always additionally furthermore among at \
    you line lines note representable using meets meet constraint constraints symbol symbols s th";

/// The same for Korean and Japanese, whose words come with their particles.
static PARTICLES: Pattern = Pattern::new(concat!(
    r"^(?:정수|실수|숫자|수열|배열|원소|성분|단어|문자|입력|쿼리|모든|모두|각각|각|항상|언제나|반드시|여기서|입력되는|둘|이때|오직|단|그리고|또한?|주어\S*|이루어\S*|구성\S*|만족\S*|존재\S*|있\S*|포함\S*|범위|가진다|",
    r"이며|이고|이다|입니다|으며|으로|이|그|는|은|가|을|를|의|와|과|도|들|로|만|에서|에|고|며|다|인|서|수|값|개|번|씩|중|임|함|된다|한다|하고|습니다|",
    r"整数|実数|数値|数列|要素|各?文字|入力|値|与えられる|与えられ|ます|される|含まれる|すべて|全て|それぞれ|である|です|からな[るり]|のみ|満たす|満たし|任意|各|クエリ|操作|イベント|について|において|に対して?|かつ|ただし|また|",
    r"[はがをのにでとなつ個む]|する|る|ある|ここ|なお|すなわち|つまり|表現可能|制約|こと|ています|中|続く|その後|テストケース|発生|回)+$",
));

/// A sentence with one of these says what the input's values stand for, in any words.
pub static DESCRIBING: Pattern = Pattern::new(concat!(
    r"\b(?:[LRT]|denot\w+|represent\w*|mean(?:s|ing)?|describ\w+|descriptions?|indicat\w+|correspond\w*|stands for|specif\w+|given|contains?|consists? of|",
    r"formats?|follow\w*|numbered|N (?:is|are) the|terminat\w+|ends? with)\b|—|",
    r"의미|뜻|나타[낸내냅나]|주어|입력|이루어|구성|표시|표현|번호|말한|끝[난낸]|개수이|매겨|따른다|(?:[QV] [은는이가] |N [은는] .*(?:의|[는한된]) ).*(?:이다|입니다|이며|이고)|表[すしさ]|意味|与えられ|形式",
));

/// But one of these words makes a promise of it,
pub static STRUCTURE: Pattern = Pattern::new(concat!(
    r"\b(?:valid|correct\w*|convex|polygon|perfect|divis\w+|coprime|gcd|palindrom\w+|a?cycl\w+|bipartite|forest|intersect\w*|overlap\w*|coincid\w+|collinear|\w*clockwise|",
    r"dates?|expression|formula|parenthes\w+|brackets?|such that|so that|satisf\w+|leading|chronological\w*|fits?|always|never|must)\b|[<>=∈≡]|",
    r"항상|반드시|무조건|언제나|만 (?:주어|입력)|(?:^| )서로|유일|소수|배수|약수|제곱|볼록|다각형|사이클|수식|표기|형식[으이]|날짜|시각|괄호|올바른|만족|순으로|必ず|満たす",
));
/// and so may one of these, unless it stands in the explanation of a name.
static LOGIC: Pattern = Pattern::new(concat!(
    r"\b(?:no|not|non|none|neither|nor|exactly|unless|except|without|same|equal\w*|possible|exist\w*|least|most|than|reach\w*|diagonal|if|otherwise|sum|previous\w*|already|before|earlier|bit|solution|answer)\b|",
    r"없|않|못|아니|아닌|경우|적어도|최[소대] [VC한]|이상|이하|미만|초과|같[은다고]|다르|다른|존재|가능[하해]|불가능|범위|자리|만약|이미|정답|한 번|",
    r"ない|ません|存在|ような|のみ|ならば|とき|場合",
));
pub static DIRECTED: Pattern = Pattern::new(
    r"(?i)\bdirected|one-way|unidirectional|단방향|일방|(?:^|[^무양])방향 ?그래프|有向|一方通行",
);
pub static GIVING: Pattern = Pattern::new(
    r"(?i)\b(?:contains?|consists?|given|follows?)\b|주어|입력[된됩되]|들어[온옵오]|이루어|구성|与えられ",
);
/// What is worth a look in a legend.
pub static LIMITING: Pattern = Pattern::new(
    r"(?i)[≤≦<]|\\le|&lt;|distinct|different|no two|permutation|tree|connected|reach|travel|연결|경로|simple|sorted|[id][ne]creasing|even\b|odd\b|at most|at least|between|lowercase|uppercase|positive|prime|multiple of|서로 다|다르|순서|同じ|이하|이상|보다|트리|자연수|짝수|홀수|중복|소문자|대문자|異な|順列|木|連結|単純|以下",
);

/// "…, the first of which is 1", "…, one of the numbers above".
pub static POINTING: Pattern = Pattern::new(
    r"(?:first|last) of which|\b(?:one|V) of (?:the|these|them)\b.*(?:above|earlier|given)",
);
/// A legend says this of nothing but its input.
pub static ASSERTING_FIRMLY: Pattern =
    Pattern::new(r"(?i)no two|cycl|leading|(?:always|항상) \d|경우는 없|일은 없|사이클");
pub static REPEATING: Pattern = Pattern::new(
    r"(?i)same|equal|distinct|different|repeat|duplicate|multiple|coincide|loop|같[은을]|중복|여러|異な|同じ",
);
/// What may follow "connected" or "sorted" and add nothing.
pub static GRAPH: Pattern = Pattern::new(
    r"^(?:(?:un)?directed|(?:un)?weighted|graphs?|vert\w+|nodes?|edges?|roads?|rail\w+|bridges?|passages?|cit\w+|towns?|rooms?|rooted|using|via|through|traversing|some|more|or|order|height|age|size|weight|time|V|N)$",
);
pub static CONTRAST: Pattern =
    Pattern::new(r"(?i)\b(?:but|however|except|although|though)\b|지만|그러나|으나|が、|ただし");
pub static EXAMPLE: Pattern =
    Pattern::new(r"(?i)\b(?:example|sample|test|case|here|this|so)\b|예제|경우|例|場合");
pub static SEVERAL: Pattern = Pattern::new(
    r"(?i)several|multiple|or more|a (?:number|series|sequence|list) of|each line|여러|이상의|複数",
);

/// A sentence with one of these allows something.
pub static PERMITTING: Pattern = Pattern::new(concat!(
    r"(?i)not necessarily|not guaranteed|no guarantee|(?:does|do|need) not (?:have|need) to|\b(?:may|can|might|could) (?:not |also )?(?:be|contain|have|appear|occur|coincide|repeat|connect|share)\b(?: (?:the )?(?:same|equal|multiple|repeat\w*|duplicate|more than one|self|several|empty|disconnected|loops|connected)|\W*$| in the input)|",
    r"(?:일|될|을|질|올|갈|할|날)\s*수도?\s*있|보장되지|보장[이은] 없|とは限(?:らない|りません)|(?:こと|場合)[もが]あ[るり]",
));

/// In a legend, these mark a promise that has to be understood.
pub static GUARANTEE: Pattern = Pattern::new(concat!(
    r"(?i)guarantee|you (?:may|can) (?:safely )?assume|promise[sd] that|in (?:all|every|each) (?:the )?(?:test|input)|input (?:is|will) (?:always|never|be such)|",
    r"보장[^이은]|(?:입력으?로?|경우)만 (?:입력으로 )?주어|주어지지 않|입력으로 (?:들어오|주어지)는 .*(?:없다|않는다)|保証|与えられ(?:ない|ません)",
));
/// These may mark one too, in a sentence that sets no task and speaks of what the input has.
pub static ASSERTING: Pattern = Pattern::new(concat!(
    r"(?i)\b(?:no two|never|always|none of|no cycles?|acyclic|leading zero\w*|(?:once|twice)\b.*except|every \w+ .*(?:exactly|once|twice))|",
    r"항상|경우는 없|일은 없|존재하지 않는다|사이클[이은] 없|必ず|いません|存在しません",
));
/// Unless it follows from the other limits.
pub static CONSEQUENCE: Pattern = Pattern::new(concat!(
    r"(?i)(?:under|from|by|with) (?:the|these) (?:given |problem's )?constraints|constraints (?:of this problem )?guarantee|^(?:If it is|Determine) |can be (?:shown|proved|proven)|we can (?:show|prove)|",
    r"증명할 수|制約(?:下|のもと|の下|から|により|より)|証明でき",
));
/// A legend's sentence with one of these sets the task or tells a story, and describes no input.
pub static TASK: Pattern = Pattern::new(concat!(
    r"(?i)\?|:$|\b(?:if|when|whether|such|so that|find|determine|print|output|choose|chosen|select\w*|pick|want\w*|must|should|can|may|let|call\w*|defined?|how|count|make|making|ways|satisf\w+|conditions?|until|while|otherwise|there (?:exists?|is)|for (?:each|all|every|some))\b|",
    r"[하되이라으]면[ ,]|구하|출력|야 ?[한하]|려고|수 있|도록|예를|경우에|求め|出力|判定|ならば|とき|場合|ような|選[びぶん]|でき|満たす",
));
/// These hold for a part of the tests only.
pub static SUBTASK: Pattern = Pattern::new(
    r"(?i)^\W*(?:서브\s*태스크|부분\s*문제|sub-?tasks?\b|partial score)|\bhack|\d+ ?\\?% of|of the \d+ (?:points|marks)|worth \d+ ?(?:%|points|marks)|部分点|点が与えられ",
);
pub static RESTATING: Pattern =
    Pattern::new(r"(?i)^\W*(?:in other words|that is|i\.e\.|즉|다시 말해|すなわち|つまり)");
pub static CLOSING: Pattern = Pattern::new(
    r"(?i)terminat|ends? (?:with|when|at)|end of (?:the )?(?:input|file)|\bEOF\b|last (?:test )?case is followed|입력의 (?:마지막|끝)|끝[난낸납]|종료",
);
pub static COUNTING_TESTS: Pattern = Pattern::new(
    r"(?i)number of (?:test|cases|data ?sets|scenarios)|(?:케이스|데이터|[Cc]ase)의? ?개?수|ケースの個?数|test ?cases follow",
);
/// A sentence with one of these is about more than the values that it names.
pub static FAR_REACHING: Pattern = Pattern::new(concat!(
    r"(?i)answer|solution|possible|\bcan\b|reach|path|graph|cycle|quer|operation|event|moment|point|time|condition|statement|already|before|exist|there|every|other|consistent|\bno\b|",
    r"답|가능|수 있|경로|그래프|쿼리|연산|명령|조건|존재|이미|경우|答|解|可能|でき|経路|グラフ|クエリ|操作|時点|条件|存在",
));
/// Rows of several values, which differ as wholes.
pub static ROWS: Pattern = Pattern::new(
    r"point|pair|position|location|coordinate|cell|점$|점[은이의들]|좌표|위치|쌍|座標|組",
);

/// The stems of nouns that are a value of the input, even if its description has not used them.
pub static QUANTITY: Pattern =
    Pattern::new(r"^(?:height|weight|cost|pric|coordinat|높이?|비용|가중치|무게|가격|좌표값?)$");
pub static CORNER: Pattern = Pattern::new(
    r"(?i)\(1, ?1\).*\([NH], ?[MNW]\)|(?:top|upper).left.*(?:bottom|lower).right|왼쪽 (?:위|상단).*오른쪽 (?:아래|하단)|\(1, ?1\).*항상|左上.*右下",
);
pub static BORDER: Pattern =
    Pattern::new(r"(?i)\bborder|boundary|surrounded by|outermost|가장자리|테두리|둘러싸|外周");

static STEM: Pattern =
    Pattern::new(r"^(.+?)(?:들)?(?:에는|에서|으로|[은는이가을를의와과도에로]|e?s)?$");

pub fn is_promising(words: &str) -> bool {
    STRUCTURE.is_match(words) || LOGIC.is_match(words)
}

pub fn is_filler(word: &str) -> bool {
    !word.contains(char::is_alphabetic) && !word.contains(['<', '>', '=', '∈', '≡', '\\', '|', '∑'])
        || FILLER.split_whitespace().any(|filler| filler == word)
        || PARTICLES.is_match(word)
}

/// Without its particle or its plural.
pub fn stem(word: &str) -> String {
    STEM.captures(word)
        .map_or(word, |found| {
            found.get(1).map_or(word, |stem| stem.as_str())
        })
        .trim_end_matches('e')
        .to_owned()
}
