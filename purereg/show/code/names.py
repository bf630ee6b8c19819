"""The names that an exported function cannot have, as regular expressions."""

import keyword
import re

from ...errors import DataError, brief

LOCALS = r"x y t\d+ total"
PYTHON = "SHORT_FLOATS ValueError abs float getattr len log2 log10 map math parts sum"
# Of C23 and GNU C, and of C++, in which Arduino sketches are written.
C_KEYWORDS = """alignas alignof asm auto bool break case catch char class const constexpr continue
    default delete do double else enum extern false float for friend goto if inline int long main
    namespace new nullptr operator private protected public register restrict return short signed
    sizeof static static_assert struct switch template this thread_local throw true try typedef
    typeof typeof_unqual union unsigned using virtual void volatile while AVR i386 linux unix"""
# Of math.h, in C23, POSIX, glibc, newlib and avr-libc. Each has a suffix for each type.
MATH_FUNCTIONS = r"""(c?a?(cos|sin|tan)(h|pi)? atan2(pi)? canonicalize cbrt ceil compoundn copysign
    drem erfc? c?exp(2|10)?(m1)? fabs fdim finite floor fma fm(ax|in)(mag|imum(_mag)?(_num)?)? fmod
    frexp u?fromfpx? [lt]?gamma [gs]etpayload(sig)? hypot infinity [jy][01n] ldexp (i|l)?logb
    c?log(2|10)?(p1)? log1p l{0,2}(rint|round) modf nan nearbyint next(after|down|toward|up)
    c?pow(10|n|r)? (ll)?quantexp (same)?quantum quantize (en|de)code(bin|dec) remainder remquo rootn
    roundeven [cr]?sqrt scalb(l?n)? significand sincos square totalorder(mag)? trunc signbit
    ([fd]|[fd]\d+x?)(add|sub|mul|div|fma|sqrt) is(finite|inf|nan)
    c(abs|arg|imag|onj|proj|real))([fl]|[fd]\d+x?)?(_r)?"""
# The other names that math.h and float.h bring with them.
MATH_OTHERS = r"""is(canonical|eqsig|(greater|less)(equal)?|lessgreater|(sub)?normal|signaling)
    isunordered iszero fpclassify math_errhandling matherr signgam DECIMAL_DIG HUGE INFINITY NAN
    (FP|MATH|M|FLT\d*X?|L?DBL|DEC\d*X?|CR|HUGE|HAVE)_[A-Z\d]\w* SNAN\w* MAXFLOAT NULL offsetof
    (float|double|ptrdiff|size|wchar|wint|max_align)_t"""
# A function of the C library's name would take its place in the whole program.
C_LIBRARY = r"""(l{0,2}|imax)(abs|div) abort (quick_)?exit atexit at_quick_exit ato(f|i|l|ll) system
    (aligned_|[cm]|re)alloc alloca free bsearch qsort s?rand getenv raise signal (long|set)jmp
    (asc|c|diff|gm|local|mk|strf|wcsf)?time timespec_get clock setlocale localeconv r?index
    (w?mem|str|stp|wcs)(r?chr|n?(case)?cmp|[np]?cpy|n?cat|move|set|n?len|n?dup|c?spn|pbrk|str|tok)
    (str|wcs)(coll|xfrm|error|fmon|to(d|f|ld|u?ll?|[iu]max)) b(cmp|copy|zero) ffs(l|ll|imax)?
    isw?(alnum|alpha|ascii|blank|cntrl|ctype|x?digit|graph|lower|print|punct|space|upper)
    tow?(ascii|ctrans|lower|upper) v?(f|s|sn)?w?(printf|scanf)(_unlocked)? perror clearerr remove
    (f?(get|put)|unget)w?(c|char|s)(_unlocked)? f(re)?open f(close|eof|error|flush|read|seek|tell)
    fwide fwrite(_unlocked)? f[gs]etpos rename rewind setv?buf tmp(file|nam) std(in|out|err) errno
    mb(r?len|r?towc|sinit|sr?towcs) wc(r?tomb|sr?tombs|tob|trans|type) btowc dc?gettext gettext
    fe((clear|hold|raise|test)except|[gs]et(env|exceptflag|round)|updateenv) fork exec[lv][ep]?
    posix_memalign"""
RESERVED = {
    "python": " ".join([LOCALS, PYTHON, *keyword.kwlist]),
    "c": " ".join([LOCALS, C_KEYWORDS, MATH_FUNCTIONS, MATH_OTHERS, C_LIBRARY]),
}


def check_name(name: object, language: str, subject: str) -> None:
    """`subject` opens the error's message."""
    if not isinstance(name, str) or not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name):
        raise DataError(f"{subject} {brief(name)}. Use a letter, then letters, digits and _.")
    if re.fullmatch("|".join(RESERVED[language].split()), name):
        raise DataError(
            f"{subject} {brief(name)}, which {language.title()}, its library or the code itself "
            "reserves. Use another."
        )
