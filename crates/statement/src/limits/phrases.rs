//! The phrases of English, Korean and Japanese statements, each with its meaning.
//!
//! They are tried in this order, on a [skeleton](super::skeleton). `X` is `N` or `V`. What stands in
//! `«»` stays before the phrase's item, and what stands in `‹›` stays after it.

use super::chain::{between, comparison, either, one_of};
use super::term::{Head, Promise, Term};
use crate::expr::Operator::{Power, Remainder};
use crate::expr::Relation::{self, AtMost, Below, Equal, Unequal};

/// A pattern, the kind of item that it becomes (a space for none), and its term from those within.
pub type Phrase = (&'static str, char, fn(&[Term]) -> Option<Term>);

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

#[rustfmt::skip]
pub const PHRASES: &[Phrase] = &[
    // What adds nothing.
    (concat!(
        r"[\x28,] (both )?inclusive(ly)? [\x29,]?|inclusive(ly)?|respectively|correspondingly|",
        r"(it (is )?|you are |are |is )?(also )?guaranteed( ,)?( that| to)?|(you|we) (may|can) (safely )?assume( that)?|",
        r"(single )?(white)?space -? (separated|delimited)|(separated|delimited) (by|with) (a |one |exactly one )?(single )?(white)?(spaces?|blanks?)|(without|with no) (any )?spaces|",
        r"(공백|빈 칸|띄어쓰기)( 문자)?( 하나| 한 칸)?(으?로|을|를|이)? (하나 )?(사이에 두고|간격으로|기준으로|포함하지 않\S*|없[고으다]\S*|구분\S*( 있\S*)?|분리\S*( 있\S*)?|두고|경계로|없이)|",
        r"(다음|아래)[과와] 같\S*|(숫자 |수 )?사이에는 (빈 칸|공백)이 (하나씩?|없)\S*( 있\S*)?|보장[된됩되한]\S*|(が|は)?保証され\S*|空白区切り|以下の(形式|いずれか)|",
        r"«중(에서?|의)?» 하나|in other words|that is ,|connected (by|with|to)|(which |and )?(should|must) not be processed|처리하지 않\S*|real -? valued|(as|in|from) the (problem )?(statement|standard input)|\x28 N (is|denotes) the length of (the )?(string )?N \.? \x29|\x28 N は文字列 N の長さ \x29",
    ), ' ', nothing),
    (r"\x28 F( ,? F)* \x29", ' ', |terms| terms.iter().all(|range| range.parts.is_empty()).then(it)),
    (r"(each|the) (test|input)( file)? (contains|consists of) (multiple|several|one or more) (test cases|testcases|cases|data sets)|(하나 또는 그 이상|하나 이상|여러) (개 )?의? 테스트 (케이스|데이터)", ' ', nothing),
    (r"one of (the )?(characters |letters |following |values )?(: )?[VQ]( ,? (and|or)? [VQ])*", 'P', |terms| Some(one_of(&it(), terms))),
    (r"(over|across|in|for|among) (all|the) (of )?(the )?(N )?(test cases|inputs|tests|cases|queries)|(in|for|per) (a single|each|one|a) (input file|input|file)|(모든|전체) 테스트 케이스(에 대한|에 대해서?|에서|의)?|全(て|ての)?テストケース(に対する|について|における|の)|(V |ひと|一)つの(入力|ファイル)(について , |に)含まれるテストケース(について|の)", ' ', nothing),
    (r"(each|every|a|the) (test case|data set)|test cases follow|each (case|test)|(각|각각의|매|하나의) (테스트 (케이스|데이터)|케이스)\S*|테스트 케이스(의|마다)‹ (첫|각)›|各(テスト)?ケース", 'T', nothing),
    // Lines, before their ordinals are taken for numbers.
    (r"(N -? th|each|every) (such |of (the|these) (\w+ )?)?lines?|(N -? th|each) of (them|which|these)|(N 번째|각|각각의|매) (줄|라인)(에는|에|은|마다)?|줄마다|N 行目|各行", 'R', nothing),
    (r"한 줄(에|당) (하나|한 개|\S+ 개)씩|one (\w+ )?(per|on each|in each) line", ' ', nothing),
    (r"lines X \.+ \.* X :|(\S+째|\S+ 번째|V 번째|다음|첫) 줄 부터(는| (\S+째|\S+ 번째|X 번째|X|마지막) 줄 (까지\S*|에는?))?", 'L', |_| Some(it())),
    (concat!(
        r"(first|second|third|fourth|fifth|sixth|last|final|next|following|only|single|one|first and only|V (st|nd|rd|th)) (input )?line|a line‹ (with|containing)›|line X :|",
        r"(\S+째|\S+ 번째|V 번째|첫|마지막|다음) (줄|라인|행)(에는|에|은|엔)?|V 行目",
    ), 'L', nothing),
    (r"(without|with no|no|not (have|contain)) (any |extra |unnecessary )*leading (zero(e?s)?|V)|(V|숫자 V) 으?로 시작(하지 않\S*|하는 (수|경우)는 (없|주어지지 않)\S*)|先頭\S* (余分な )?V \S*(ない|ません)", 'F', no_leading_zero),
    // Numbers in words.
    (r"non -? zero", 'P', |_| bound(Unequal, false, &[Term::integer(0)])),
    (r"at least once", 'P', |_| bound(AtMost, true, &[Term::integer(1)])),
    (r"at most once", 'P', |_| bound(AtMost, false, &[Term::integer(1)])),
    (r"(exactly )?once|한 번만|하나만|ただ[一1]?つ", 'P', |_| Some(it().equals(Term::integer(1)))),
    (r"(exactly )?twice", 'P', |_| Some(it().equals(Term::integer(2)))),
    (r"«(at least|at most|exactly|than|and|to|contains?|of|with|between|from|is) »one|one‹ Q›|한‹ (개|줄|번|글자|자리)›|하나|一‹(つ|個|回|行)›", 'V', |_| number(1)),
    (r"two|두‹\x20\S+›|二", 'V', |_| number(2)),
    (r"three|세‹\x20\S+›|三", 'V', |_| number(3)),
    (r"four|네‹\x20\S+›", 'V', |_| number(4)),
    (r"five|다섯", 'V', |_| number(5)),
    (r"six|여섯", 'V', |_| number(6)),
    (r"seven|일곱", 'V', |_| number(7)),
    (r"eight|여덟", 'V', |_| number(8)),
    (r"nine|아홉", 'V', |_| number(9)),
    (r"ten", 'V', |_| number(10)),
    (r"zero", 'V', |_| number(0)),
    (r"(L )?X (more |further |other |subsequent )?(input )?lines?|(L )?(총 )?X (개의?)? (각 )?(줄|라인)\S*( 걸쳐서?)?|X 개의? R|X 行", 'L', |terms| lines(terms.iter().rfind(|term| !matches!(term.head, Head::All | Head::It))?)),
    (r"R (of )?(the )?(next |following |subsequent |last |remaining )?L|N -? th of (the )?(next |following )?L|L 의? R", 'L', |terms| terms.iter().rfind(|term| term.head != Head::All).cloned()),
    // Kinds of query.
    (r"first (type|kind|form|format)|첫 번째 (종류|유형)", 'G', |_| kind(&Term::integer(1))),
    (r"second (type|kind|form|format)", 'G', |_| kind(&Term::integer(2))),
    (r"third (type|kind|form|format)", 'G', |_| kind(&Term::integer(3))),
    (r"fourth (type|kind|form|format)", 'G', |_| kind(&Term::integer(4))),
    (r"(type|kind|form|format) -? [VQ]|[VQ] (query|queries|operations?)‹ (,|:)›|V (번|번째 (종류|유형)의?) (쿼리|연산|명령|질의|질문)|タイプ V|V (種類目|番目の形式)|(クエリ|操作) V", 'G', |terms| kind(&terms[0])),
    // Counts, lists and measures.
    (r"X (개의?|個の|[쌍명장권]의|마리의)|X‹ (positive |non -? negative |distinct |different |pairwise distinct |real |more )*(integers|numbers|strings|words|pairs|values|elements|vertices|edges|정수|자연수|양의 정수)›", 'C', |terms| count(&terms[0])),
    (r"N( (,|, and|and|와|과|, 그리고|그리고|및|と|および)? N)+", 'N', list),
    (r"N (,|, \.\.\. ,)? and N", 'N', list),
    (r"(length|lengths|size) of (each |all |the |given )*(strings? |words? )?N( , N ,)?|N 의 길이|N の長さ( N)?", 'N', |terms| each(&terms[0], |name| Head::Length.of([name]))),
    (r"absolute values? of (each |all |the )*N|N 의 절[댓대]값|N の絶対値", 'N', |terms| each(&terms[0], |name| Head::Size.of([name]))),
    (r"(sum of|total of|total) (all |the |values of )*X( values)?|X (값|들)? 의? (총 )?합|X の(総和|和|合計)", 'N', |terms| each(&terms[0], sum)),
    // "The sum of n and the sum of m."
    (r"N( (,|, and|and|와|과|と) (the )?N)+", 'N', |terms| list(terms).filter(|_| terms.iter().all(|term| term.has(&Head::Sum)))),
    // Bounds.
    (r"digits (from |between )?V (to|through|and) V", 'E', range_of_letters),
    (r"between X and X|(ranging )?from X (to|through) X|in the range (of )?(X to X|\[ X , X \])|X (~|부터|에서|과|와) X (까지|사이)|X 번?부터 X 번까지|X ~ X|X から X まで|X 以上 X 以下|«length »X (to|and) X", 'P', |terms| Some(between(&it(), terms.first()?, terms.get(1)?))),
    (concat!(
        r"(not|never|no) (be )?(exceed(s|ing)?|(more|greater|larger|longer|bigger) than) [NVC]|(at most|up to|(less|smaller) than or equal to|(less|smaller) or equal (to|than)) [NVC]|X or (less|fewer|smaller)|",
        r"[NVC]«( (자|글자))?» (개|個|回|원|명|점|번|초|분|칸|장|마리|회)?(이하|이내|보다 작거나 같|보다 같거나 작|보다 크지 않|[을를이가]? (넘지|초과하지) 않|以下|を超え(ない|ません))|(최대|많아야|길어야|高々) [NVC]",
    ), 'P', |terms| bound(AtMost, false, terms)),
    (concat!(
        r"(not|no) (be )?(less|smaller|fewer|shorter) than [NVC]|(at least|(greater|larger) than or equal to|(greater|larger) or equal (to|than)) [NVC]|X or (more|greater)|",
        r"[NVC]«( (자|글자))?» (개|個|回|원|명|점|번|초|분|칸|장|마리|회)?(이상|보다 크거나 같|보다 같거나 크|보다 작지 않|以上)|(최소|적어도|少なくとも) [NVC]",
    ), 'P', |terms| bound(AtMost, true, terms)),
    (r"(strictly )?(less|smaller|fewer) than X|X (미만|보다 작|未満|より小さい)", 'P', |terms| bound(Below, false, terms)),
    (r"(strictly )?(greater|larger|more) than X|X (초과|보다 [크큰]|より大きい)", 'P', |terms| bound(Below, true, terms)),
    (r"(not equal( to)?|different from|differs? from) X|«is »not [VQ]|X (와|과) (같지 않|다르)|[VQ] (이|가) 아[니닌]|[VQ] で(は)?ない|X と異な", 'P', |terms| bound(Unequal, false, terms)),
    (r"«N is |N are both |N are »(equal to )?[VQ]‹ (\.|$)›|(equal to|equals) X", 'P', |terms| bound(Equal, false, terms)),
    (r"(exactly|정확히|ちょうど|丁度) [VC]", 'P', |terms| bound(Equal, false, terms)),
    (r"non -? negative|음이 아닌|음수가 아닌|非負", 'P', |_| Some(Term::integer(0).at_most(it()))),
    (r"positive|natural|자연수|양의|양수|正の?‹(整数|実数)›|自然数", 'P', |_| Some(Term::integer(0).compared(Below, it()))),
    (r"even|짝수|偶数", 'P', |_| Some(remainder(&Term::integer(2), Equal))),
    (r"odd|홀수|奇数", 'P', |_| Some(remainder(&Term::integer(2), Unequal))),
    (r"(multiple of|divisible by) X|X 의 배수|X 으?로 나누어 떨어\S*|X の倍数", 'P', |terms| Some(remainder(&terms[0], Equal))),
    (r"power of V|V 의 (거듭 )?제곱(수|꼴)?|V の(べき|冪|累乗)乗?", 'P', |terms| power(&terms[0])),
    (r"prime|소수‹(이|다|인|여|임| \x29)›|«C »소수|素数", 'P', |_| Some(Head::Prime.of([it()]))),
    (r"[PV] (decimal (places?|digits?)|(digits?|places?) after (the )?(decimal )?point)|소수점 (이하 |아래 )?[PV] (째|번째)? 자리(까지)?|小数(点以下)?第? [PV] [位桁](まで)?", 'P', |terms| decimals(&terms[0])),
    (r"(최대 )?소수점 (이하 |아래 )?첫 번?째 자리(까지)?", 'P', |_| decimals(&Term::integer(1))),
    (r"(최대 )?소수점 (이하 |아래 )?둘째 자리(까지)?", 'P', |_| decimals(&Term::integer(2))),
    (r"(최대 )?소수점 (이하 |아래 )?셋째 자리(까지)?", 'P', |_| decimals(&Term::integer(3))),
    (r"V (- digit|자리|桁)", 'P', |terms| digits(&terms[0])),
    (r"P of N (are|is) (equal|the same)", 'F', equal_among),
    // Words and their letters.
    (concat!(
        r"(upper|lower) -? (case )?(and|or) (upper|lower) -? case (english |latin )?(letters?|alphabets?|characters?)|(small and capital|capital and small) (english |latin )?letters|",
        r"(알파벳 |영어 |영문 )?대소문자|英大小文字",
    ), 'E', |_| letters(&[LOWER, UPPER].concat())),
    (r"(english |latin )?(lower -? case|small) (english |latin )?(letters?|alphabets?|characters?)( of the (english|latin) alphabet)?|(알파벳 |영어 |영문 )?소문자( 알파벳)?|英小文字", 'E', |_| letters(LOWER)),
    (r"(english |latin )?(upper -? case|capital) (english |latin )?(letters?|alphabets?|characters?)( of the (english|latin) alphabet)?|(알파벳 |영어 |영문 )?대문자( 알파벳)?|英大文字", 'E', |_| letters(UPPER)),
    (r"(english|latin) letters|알파벳|英字", 'E', |_| letters(&[LOWER, UPPER].concat())),
    (r"binary‹ strings?›|이진‹ 문자열›", 'E', |_| letters("01")),
    (r"«(of|only|and|or|,|E [와과]|E 또는|と) »((decimal )?digits|숫자)|숫자‹ (로만|와|과)›|数字", 'E', |_| letters("0123456789")),
    (r"«E (,|and|, and|or|와|과|또는) »(spaces|공백)", 'E', |_| letters(" ")),
    (r"«(of|with|contains?|containing) »([NP]‹ E›|N (characters|letters|digits))", 'P', length),
    (r"(E )?(from )?Q (to|through|-|~|から|부터|, (Q , )*\.\.\. , (or|and)?) Q( まで| 까지| の E)?", 'E', range_of_letters),
    (concat!(
        r"«(consist(s|ing)?|composed|made( up)?|formed|containing|contains) (only |entirely )?(of |from )?(only )?(the )?(characters? |letters? |symbols? )?»(E )?[QVE]( (,|, and|and|or|, or) (the )?(characters? )?[QVE])*‹ (\.|,|\x29|\x28|—|only|with|of|and|$)›|",
        r"(E )?([QE]|[QVE]( (,|와|과|또는|혹은|と|および|または) [QVE])+)‹ 들?(으?로만? (만 )?(이루어|구성)|만으로|(のみ)?から(な|構成))›|(E )?N‹ 들?(으?로만|만으로)›|",
        r"E( (,|, and|and|or|, or|와|과|또는|と|および|または) [QE])+|Q( , Q)* ,? (or|and) (an? )?E",
    ), 'E', alphabet),
    (r"P -? length|(lengths?|size) (is |are |of )?P( and P)?|length -? X|P (characters|letters)( long)?|長さが? (P( P)?|X)|[PNV] 文字|N 자리의?‹ (숫자|수|정수)›|길이가 (P P|P|X)‹ [인의]›|길이 X‹ 의 문자열›|자 P|글자 P|P 글?자", 'P', length),
    (r"N (are|is) (equal|the same)|N は等しい", 'F', |terms| all_equal(&terms[0])),
    (r"N (have|has|are of) (equal|the same) lengths?", 'F', |terms| all_equal(&each(&terms[0], |name| Head::Length.of([name]))?)),
    (r"(the )?first (character|letter) of N|N の先頭の文字|N 의 첫 (글자|문자)", 'N', |terms| letter_of(&terms[0], &Term::integer(1))),
    (r"(the )?X -? (th|st|nd|rd) (character|letter) of N", 'N', |terms| letter_of(&terms[1], &terms[0])),
    (r"non -? empty|not empty|空でない|비어 있지 않\S*|빈 문자열[이은] 아니\S*", 'P', |_| length(&[Term::integer(1).at_most(it())])),
    (r"(total|sum of( the)?) lengths?|길이(의)? (총 )?합|長さの(総和|合計)", 'Z', |_| Some(sum(Head::Length.of([it()])))),
    (r"lengths?|길이|長さ", 'Z', |_| Some(Head::Length.of([it()]))),
    (r"[QV] 의 개수", 'Z', |terms| Some(Head::Count.of([it().equals(terms[0].clone())]))),
    (r"absolute values?|절[댓대]값|絶対値", 'Z', |_| Some(Head::Size.of([it()]))),
    (r"strings?|문자열|文字列", 'E', |_| letters("")),
    // How often.
    (r"(contain(s|ing)?|has|formed of|consisting of) [PNV] Q(( ,| ,? and) [PNV] Q)+", 'P', stock),
    (r"contain(s|ing) (each of )?[VE] P( each)?", 'P', each_once),
    (concat!(
        r"(contains?|has|have|includes?) (an )?P (number of |occurrences? of |characters? )*[QV]( s)?|P (つ|個)?の? Q が含まれ|",
        r"(each of )?(Q and )?Q (each )?(occurs?|appears?|exists?|is present) P( times?)?|Q と Q はそれぞれ P 回?(ずつ)?(現れ|存在)|(there (is|are) |and )P Q|Q (を|は|が) P (つ|個|回)?(含|存在)|Q (이|가|은|는) (항상 |반드시 )?P (번|개)?|Q の個数は P|Q (은|는) (C‹ (,|있|이)›|V 번)",
    ), 'P', occurrences),
    (r"none of (them|these) is [VQ]|いずれも [VQ] でない", 'P', |terms| bound(Unequal, false, terms)),
    (r"there (is|are|exists?) (an? |some |P )?(integer |index |indices |pair )?([NV] (F )?|F )(such that|with|for which) F|F (なる|となる|であるような|を満たす) N (F )?が (P )?つ?存在", 'F', existence),
    (r"P (query|queries|events?|operations?) (of|in|is of|will be of) (the )?G|G の?(クエリ|イベント|操作)?[은는이가はが] (항상 )?P", 'F', existence),
    // Graphs, and the order of values.
    (r"degrees? of (each|every|any|all) (vertex|vertices|nodes?)( (in|of) the (given )?graph)? (is|are) P|(each|every) (vertex|node) has (a )?degree (of )?P|(정점|노드)의 차수[는가] P|頂点の次数は P", 'F', |terms| Some(terms[0].said_of(&Head::Degree.alone()))),
    (r"simple|단순‹ (무방향 |방향 )?그래프›|単純|(no|without|not (contain|have)( any)?) (self -? )?loops ,? (and|or|nor) (no )?(multiple|multi -?|parallel|duplicate) edges|(no|without|not (contain|have)( any)?) (multiple|multi -?|parallel) edges (and|or|nor) (no )?(self -? )?loops", 'F', |_| Some(Head::All.of([promise(Promise::NoLoops)?, promise(Promise::NoRepeats)?]))),
    (r"(no|without|not (contain|have)( any)?) self -? loops?|no \w+ connects a \w+ (with|to) itself|시작\S* (\S+ )?(도착|끝)\S* (\S+ )?같은 경우는 없|자기 자신\S* (잇는|연결하는|향하는|가는) \S+ (없|주어지지 않)|自己ループ\S*(ない|ません)", 'F', |_| promise(Promise::NoLoops)),
    (r"(no|without|not (contain|have)( any)?) (multiple|multi -?|parallel|duplicate) (edges|roads)|P (edge|road) between (any|each|every) (V|pair of) \w+|같은 (간선|도로|관계)[은는이가] (P|여러 번 주어지지 않|중복\S* (주어지는 경우는 없|주어지지 않))|중복\S* 간선\S* (없|주어지지 않)|多重辺\S*(ない|ません)", 'F', |_| promise(Promise::NoRepeats)),
    (r"tree|트리|木‹(で|が|$|\x20|を)›", 'F', |_| promise(Promise::Tree)),
    (r"connected|(possible to|can) (travel|get|go|reach|move) (from )?(any|every|each) (\w+ )?(\w+ )?(to|from) (any|every|each) other( \w+)?|can be reached from (any|every|each) other( \w+)?|(possible to|can) (travel|get|go|move) between (any|every) (V|pair of) \w+|(すべて|全て|任意|どの)\S*(行き来|移動)(でき|出来|可能)\S*|(모든|어떤|임의의) [^.A-Z]{0,40}(경로가 (항상 )?(있|존재)|연결되어 있|(갈|이동할|도달할) 수 있|방법이 존재)|연결 그래프|連結", 'F', |_| promise(Promise::Connected)),
    (r"parentheses in N are (properly|correctly) matched|(balanced|regular|correct|valid) (bracket|parenthes[ei]s) (sequence|E)|balanced|올바른 괄호|正しい括弧列", 'F', |_| promise(Promise::Balanced)),
    (r"symmetric|대칭|対称", 'F', |_| promise(Promise::Symmetric)),
    (r"(sorted in )?non -? decreasing( order)?|비내림차순|広義単調増加", 'P', |_| sorted(AtMost, false)),
    (r"(sorted in )?non -? increasing( order)?|비오름차순|広義単調減少", 'P', |_| sorted(AtMost, true)),
    (r"strictly (increasing|ascending)( order)?|狭義単調増加", 'P', |_| sorted(Below, false)),
    (r"strictly (decreasing|descending)( order)?|狭義単調減少", 'P', |_| sorted(Below, true)),
    (r"(sorted (in )?)?(increasing|decreasing|[ad]e?scending)( order)?|(오름|내림)차순(으로 정렬)?|(증가|감소)하는 순서|(큰|작은) \S+부터|[昇降]順", 'F', |_| promise(Promise::Sorted)),
    (r"sorted|from (earliest|smallest|lowest|largest|highest) to \w+|정렬", 'F', |_| promise(Promise::SortedWithTies)),
    (r"permutation [NF] of (the )?(integers |numbers )?[VP]", 'F', |terms| Some(permutation(&terms[1..])?.said_of(terms[0].subjects().first()?))),
    (r"no [VC] (adjacent|consecutive|neighbou?ring)«( [a-z]+){1,3}» (are|is) (the same|equal)", 'P', |_| sorted(Unequal, false)),
    (r"(permutations? of|obtained by (permuting|rearranging)) (the )?(integers |numbers )?[VP]|[VP] の(順列|並び替え|並べ替え)|[VP] 의 순열", 'P', permutation),
    (concat!(
        r"(all )?(pairwise )?(distinct|different|unique)( from (each other|one another))?|«(is|are|forms?) (an? )?»permutations?|",
        r"no«( [a-z]+){1,2}» ((appears?|occurs?|is given) (P|more than P)|is repeated)|同じ\S*(いません|ありません|ない)|no [VC]«( [a-z]+){1,4}?» (are|were|is|have|has|had|share|carry)( of| at| in)? (the same( [a-zZ]+)?|equal|identical)|no [VC]«( [a-z]+){1,3}» coincide|no duplicates|",
        r"(모두 |서로 )+(다르|다른|달라)\S*|다르[다며고]|중복\S* (않|없|주어지지 않)\S*|순열|(똑)?같은«( [^\x20A-Z]+){1,3}» (V 번|P|여러 번) (주어지|나오|등장하|들어오)\S*( 경우는)? (않|없)\S*|«\S+ »같은 (위치|좌표|칸|곳)에 (있는|놓인) 경우는 (없|주어지지 않)\S*|같은«( [^\x20A-Z]+){1,3}» (일|것)은 없\S*|V«( [^\x20A-Z]+){1,2}» 같은 경우는 없\S*|같은 [CV]«( [^\x20A-Z]+){1,2}» 없\S*|",
        r"(相|互いに|すべて|全て)+異な\S*|順列",
    ), 'P', |_| Some(Head::Different.of([it()]))),
    // Choices and conditions.
    (r"(either )?[VQ]( , [VQ])* ,? (or|또는|혹은|이거나|または|あるいは|か) [VQ](のいずれか)?|[VQ]( ,? [VQ])+ (중에?서?|のいずれか)", 'P', |terms| Some(one_of(&it(), terms))),
    (r"P( integers?| 정수)? ,? (or|또는|혹은|または|あるいは) [VP]", 'P', |terms| Some(either(terms.iter().map(predicate).collect()))),
    (r"F ,? (or|또는|または) V", 'F', or_else),
    (r"F( ,? (or|또는|または) F)+", 'F', |terms| Some(either(terms.to_vec()))),
    (r"(if|when|whenever|for (each|all|every|any) (N )?(such that|with)) (F( and F)*|\x28 F \x29)|(F|\x28 F \x29) (implies|이면|라면|인 경우\S*|일 때|일 경우\S*|ならば|のとき|の場合|なる N に(対して|ついて))", 'G', condition),
    (r"(if|when) (the N -? th (character|letter)|N) (is|equals) [VQ]|N [이가] [VQ] (이면|인 경우\S*|일 때|일 경우\S*)|N が [VQ] (ならば|のとき|の場合)", 'G', |terms| Some(terms[0].clone().equals(terms[1].clone()))),
];

fn it() -> Term {
    Head::It.alone()
}

fn nothing(_: &[Term]) -> Option<Term> {
    Some(Head::All.alone())
}

fn number(value: i64) -> Option<Term> {
    Some(Term::integer(value))
}

fn lines(count: &Term) -> Option<Term> {
    Some(if count.constant() == Some(1.0) {
        Head::All.alone()
    } else {
        count.clone()
    })
}

fn count(term: &Term) -> Option<Term> {
    let is_several = matches!(term.head, Head::All | Head::Run) || term.has(&Head::Run);
    (!is_several).then(|| term.clone())
}

/// A code, or a form such as `2 x` that starts with one.
fn kind(form: &Term) -> Option<Term> {
    matches!(form.head, Head::Number(_) | Head::Text(_)).then_some(())?;
    let code = form.text().split(' ').next()?.to_owned();
    Some(Head::Kind.alone().equals(Head::Text(code).alone()))
}

fn list(terms: &[Term]) -> Option<Term> {
    Some(Head::All.of(terms.iter().cloned().flat_map(Term::conjuncts)))
}

fn each(names: &Term, measure: fn(Term) -> Term) -> Option<Term> {
    Some(Head::All.of(names.clone().conjuncts().into_iter().map(measure)))
}

fn sum(term: Term) -> Term {
    Head::Sum.of([term])
}

fn bound(relation: Relation, is_reversed: bool, terms: &[Term]) -> Option<Term> {
    let ends = terms.last()?.clone().conjuncts().into_iter();
    Some(Head::All.of(ends.map(|end| match is_reversed {
        true => comparison(&end, relation, &it()),
        false => comparison(&it(), relation, &end),
    })))
}

fn remainder(divisor: &Term, relation: Relation) -> Term {
    it().join(Remainder, divisor.clone())
        .compared(relation, Term::integer(0))
}

fn power(base: &Term) -> Option<Term> {
    let size = base.constant().filter(|&size| size >= 2.0)?;
    let largest = base
        .clone()
        .join(Power, Term::integer(1e18_f64.log(size) as i64));
    let is_prime = [2.0, 3.0, 5.0, 7.0].contains(&size);
    let divides = largest.join(Remainder, it()).equals(Term::integer(0));
    is_prime.then(|| Head::All.of([Term::integer(1).at_most(it()), divides]))
}

/// A value stands for being equal to it.
fn predicate(term: &Term) -> Term {
    if term.has(&Head::It) {
        term.clone()
    } else {
        one_of(&it(), std::slice::from_ref(term))
    }
}

fn decimals(places: &Term) -> Option<Term> {
    let [claim] = &predicate(places).conjuncts()[..] else {
        return None;
    };
    let most = claim
        .parts
        .get(1)?
        .constant()
        .filter(|most| (0.0..=30.0).contains(most))? as usize;
    let is_exact = places.has(&Head::It) && claim.head == Head::Compare(Equal);
    Some(Head::Decimals(if is_exact { most } else { 0 }, most).of([it()]))
}

fn digits(count: &Term) -> Option<Term> {
    let count = count
        .constant()
        .filter(|count| (1.0..=18.0).contains(count))? as u32;
    Some(between(
        &it(),
        &Term::integer(10_i64.pow(count - 1)),
        &Term::integer(10_i64.pow(count) - 1),
    ))
}

fn letters(letters: &str) -> Option<Term> {
    Some(Head::Letters(letters.into()).of([it()]))
}

fn letters_of(term: &Term) -> Option<String> {
    match &term.head {
        Head::Letters(letters) => Some(letters.clone()),
        Head::All => term.parts.iter().map(letters_of).collect(),
        Head::Run => letters_of(&range_of_letters(&term.parts)?),
        _ => Some(term.text()).filter(|text| text.len() == 1),
    }
}

fn range_of_letters(terms: &[Term]) -> Option<Term> {
    let mut ends = terms
        .iter()
        .filter(|term| !term.has(&Head::It))
        .map(|term| term.text().parse::<char>().ok());
    letters(&String::from_iter(ends.next()??..=ends.next_back()??))
}

/// In "digits 1, 2 and 3" the first only says what the others are.
fn alphabet(terms: &[Term]) -> Option<Term> {
    let sets: Vec<String> = terms.iter().map(letters_of).collect::<Option<_>>()?;
    let is_narrowed = sets.len() > 1
        && sets[1..]
            .concat()
            .chars()
            .all(|letter| sets[0].contains(letter));
    letters(&sets[usize::from(is_narrowed)..].concat())
}

fn length(terms: &[Term]) -> Option<Term> {
    let measure = Head::Length.of([it()]);
    Some(Head::All.of(terms.iter().map(|term| predicate(term).said_of(&measure))))
}

fn occurrences(terms: &[Term]) -> Option<Term> {
    let (often, values): (Vec<_>, Vec<_>) = match terms {
        [value, times] if times.constant().is_some() && !value.has(&Head::It) => {
            (vec![predicate(times)], vec![value.clone()])
        }
        _ => terms.iter().cloned().partition(|term| term.has(&Head::It)),
    };
    let often = Head::All.of(Some(often).filter(|often| !often.is_empty())?);
    Some(
        Head::All.of(values
            .into_iter()
            .map(|value| often.said_of(&Head::Count.of([it().equals(value)])))),
    )
}

/// "It has N `a`s and one `b`", and no other letter.
fn stock(terms: &[Term]) -> Option<Term> {
    let counts = terms
        .chunks(2)
        .map(|pair| occurrences(&[predicate(&pair[0]), pair[1].clone()]));
    let letters = alphabet(&Vec::from_iter(terms.iter().skip(1).step_by(2).cloned()));
    Some(Head::All.of(counts.chain([letters]).collect::<Option<Vec<_>>>()?))
}

/// "It contains each of 1, ..., N exactly once."
fn each_once(terms: &[Term]) -> Option<Term> {
    (terms[1] == it().equals(Term::integer(1))).then_some(())?;
    let Head::Letters(letters) = &terms[0].head else {
        return permutation(terms);
    };
    let each = letters
        .chars()
        .map(|letter| Head::Text(letter.into()).alone());
    let once = occurrences(&Vec::from_iter(each.chain([terms[1].clone()])))?;
    Some(Head::All.of([terms[0].clone(), once]))
}

fn existence(terms: &[Term]) -> Option<Term> {
    let is_claim = |term: &&Term| {
        !term.has(&Head::It)
            && term
                .all()
                .iter()
                .any(|part| matches!(part.head, Head::Compare(_)))
    };
    let count = Head::Count.of([Head::All.of(terms.iter().filter(is_claim).cloned())]);
    let some = Term::integer(1).at_most(it());
    Some(
        terms
            .iter()
            .find(|term| term.has(&Head::It))
            .unwrap_or(&some)
            .said_of(&count),
    )
}

/// "Exactly two of A, B and C are equal."
fn equal_among(terms: &[Term]) -> Option<Term> {
    let [a, b, c] = &terms[1].clone().conjuncts()[..] else {
        return None;
    };
    let [often] = &terms[0].clone().conjuncts()[..] else {
        return None;
    };
    let is_exact = *often == it().equals(Term::integer(2));
    (is_exact || *often == Term::integer(2).at_most(it())).then_some(())?;
    let pair = |[x, y, z]: [&Term; 3]| {
        let third = is_exact.then(|| x.clone().compared(Unequal, z.clone()));
        Head::All.of(third.into_iter().chain([x.clone().equals(y.clone())]))
    };
    Some(Head::Any.of([[a, b, c], [a, c, b], [b, c, a]].map(pair)))
}

fn letter_of(word: &Term, index: &Term) -> Option<Term> {
    word.base()?;
    Some(
        word.head
            .clone()
            .of(word.parts.iter().chain([index]).cloned()),
    )
}

fn all_equal(names: &Term) -> Option<Term> {
    let names = Some(names.clone().conjuncts()).filter(|names| names.len() > 1)?;
    Some(
        Head::All.of(names
            .windows(2)
            .map(|pair| pair[1].clone().equals(pair[0].clone()))),
    )
}

/// "T = 1 or 2".
fn or_else(terms: &[Term]) -> Option<Term> {
    let [claim] = &terms[0].clone().conjuncts()[..] else {
        return None;
    };
    (claim.head == Head::Compare(Equal))
        .then(|| one_of(&claim.parts[0], &[claim.parts[1].clone(), terms[1].clone()]))
}

fn no_leading_zero(terms: &[Term]) -> Option<Term> {
    terms
        .iter()
        .all(|digit| digit.constant() == Some(0.0))
        .then_some(())?;
    promise(Promise::NoLeadingZero)
}

fn promise(promise: Promise) -> Option<Term> {
    Some(Head::Promise(promise).alone())
}

fn sorted(relation: Relation, is_reversed: bool) -> Option<Term> {
    Some(Head::Sorted(relation, is_reversed).of([it()]))
}

fn permutation(terms: &[Term]) -> Option<Term> {
    (terms[0].head == Head::Run || terms[0].has(&Head::It)).then_some(())?;
    Some(Head::All.of([predicate(&terms[0]), Head::Different.of([it()])]))
}

fn condition(terms: &[Term]) -> Option<Term> {
    Some(Head::All.of(terms.iter().filter(|term| !term.is_subject()).cloned()))
}
