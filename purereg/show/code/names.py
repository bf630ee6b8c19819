"""The names that an exported function cannot have."""

import keyword
import re

from ...errors import DataError, brief
from ...models.formulas.expressions import FUNCTIONS

# What the exported code itself declares or calls.
OWN = r"x y t\d+ total fabs len math pow"
OWN_IN_PYTHON = "SHORT_FLOATS ValueError getattr map parts sum"
C_KEYWORDS = """auto break case char const continue default do double else enum extern float for
    goto if inline int long main register restrict return short signed sizeof static struct switch
    typedef union unsigned void volatile while"""
# C23's and GNU C's keywords, what compilers have built in, and what math.h brings with it.
C_EXTENSIONS = r"""alignas alignof asm bool constexpr false nullptr static_assert thread_local true
    typeof typeof_unqual AVR i386 linux unix NULL offsetof (ptrdiff|size|wchar|wint|max_align)_t
    HAVE_\w+ abort exit free r?index [cm]alloc mem(cmp|cpy|move|set) printf puts"""

# Of math.h, in C23, POSIX, glibc, newlib and avr-libc. A function has a suffix for each type.
MATH_FUNCTIONS = """a?(cos|sin|tan)(h|pi)? atan2(pi)? canonicalize cbrt ceil compoundn copysign drem
    erfc? exp(2|10)?(m1)? fabs fdim finite floor fma fm(ax|in)(mag|imum(_mag)?(_num)?)? fmod frexp
    u?fromfpx? [lt]?gamma [gs]etpayload(sig)? hypot infinity [jy][01n] ldexp (i|l)?logb
    log(2|10)?(p1)? log1p l{0,2}(rint|round) modf nan nearbyint next(after|down|toward|up)
    pow(10|n|r)? (ll)?quantexp (same)?quantum quantize (en|de)code(bin|dec) remainder remquo rootn
    roundeven r?sqrt scalb(l?n)? significand sincos square totalorder(mag)? trunc signbit
    ([fd]|[fd]\\d+x?)(add|sub|mul|div|fma|sqrt)"""
TYPE_SUFFIX = r"([fl]|[fd]\d+x?)?(_r)?"
# The other names of math.h and float.h, and the prefixes that the standard keeps for them.
MATH_OTHERS = r"""is[a-z]\w* cr_\w+ fpclassify math_errhandling matherr signgam (float|double)_t
    (FP|MATH|M|FLT\d*X?|L?DBL|DEC\d*X?|CR|HUGE)_\w+ DECIMAL_DIG HUGE INFINITY NAN SNAN\w*
    MAXFLOAT"""


def check_name(name: object, language: str, subject: str) -> None:
    """`subject` opens the error's message."""
    if not isinstance(name, str) or not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
        raise DataError(f"{subject} {brief(name)}. Use a letter, then letters, digits and _.")
    if keyword.iskeyword(name) or name in FUNCTIONS or _is_among(name, f"{OWN} {C_KEYWORDS}"):
        raise DataError(f"{subject} {brief(name)}. Use a word that neither Python nor C reserves.")
    if language == "python" and _is_among(name, OWN_IN_PYTHON):
        raise DataError(f"{subject} {brief(name)}, which the code itself needs. Use another.")
    is_function = _is_among(name, MATH_FUNCTIONS, TYPE_SUFFIX)
    if language == "c" and (is_function or _is_among(name, f"{MATH_OTHERS} {C_EXTENSIONS}")):
        raise DataError(f"{subject} {brief(name)}, which C or its math.h reserves. Use another.")


def _is_among(name: str, patterns: str, suffix: str = "") -> bool:
    return bool(re.fullmatch(f"({'|'.join(patterns.split())}){suffix}", name))
