"""Names that C and C++ code cannot give to a type or a field: keywords, and the macros of the usual headers."""

import re

_KEYWORDS = """
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t char32_t class
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default
    delete do double dynamic_cast else enum errno explicit export extern false float for friend goto if inline int linux
    long max_align_t mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private protected
    ptrdiff_t public register reinterpret_cast requires restrict return short signed size_t sizeof static static_assert
    static_cast std struct switch template this thread_local throw true try typedef typeid typename typeof union unix
    unsigned using virtual void volatile wchar_t while xor xor_eq typeof_unqual contract_assert i386 uint ulong ushort
"""
_STANDARD_MACROS = """
    BUFSIZ CLOCKS_PER_SEC complex DECIMAL_DIG EOF FILENAME_MAX FOPEN_MAX HUGE I imaginary INFINITY L_tmpnam L_ctermid
    MAXFLOAT math_errhandling NAN NDEBUG noreturn P_tmpdir RAND_MAX stderr stdin stdout TIME_UTC TMP_MAX WEOF
    BIG_ENDIAN BYTE_ORDER LITTLE_ENDIAN PATH_MAX NAME_MAX LINE_MAX DOMAIN OVERFLOW UNDERFLOW SING PLOSS TLOSS
"""
_ERRORS = """
    2BIG ACCES ADDRINUSE ADDRNOTAVAIL ADV AFNOSUPPORT AGAIN ALREADY BADE BADF BADFD BADMSG BADR BADRQC BADSLT BFONT BUSY
    CANCELED CHILD CHRNG COMM CONNABORTED CONNREFUSED CONNRESET DEADLK DEADLOCK DESTADDRREQ DOM DOTDOT DQUOT EXIST FAULT
    FBIG HOSTDOWN HOSTUNREACH HWPOISON IDRM ILSEQ INPROGRESS INTR INVAL IO ISCONN ISDIR ISNAM KEYEXPIRED KEYREJECTED
    KEYREVOKED L2HLT L2NSYNC L3HLT L3RST LIBACC LIBBAD LIBEXEC LIBMAX LIBSCN LNRNG LOOP MEDIUMTYPE MFILE MLINK MSGSIZE
    MULTIHOP NAMETOOLONG NAVAIL NETDOWN NETRESET NETUNREACH NFILE NXIO OPNOTSUPP OVERFLOW OWNERDEAD PERM PFNOSUPPORT
    PIPE PROTO PROTONOSUPPORT PROTOTYPE RANGE REMCHG REMOTE REMOTEIO RESTART RFKILL ROFS SHUTDOWN SOCKTNOSUPPORT SPIPE
    SRCH SRMNT STALE STRPIPE TIME TIMEDOUT TOOMANYREFS TXTBSY UCLEAN UNATCH USERS WOULDBLOCK XDEV XFULL
"""
_SIGNALS = """
    ABRT ALRM BREAK BUS CHLD CLD CONT FPE HUP ILL INT IO IOT KILL PIPE POLL PROF PWR QUIT RTMAX RTMIN SEGV STKFLT STOP
    SYS TERM TRAP TSTP TTIN TTOU URG USR1 USR2 VTALRM WINCH XCPU XFSZ
"""
# Those of windows.h that a shader's author might think of; it has tens of thousands, nearly all with a prefix.
_WINDOWS_MACROS = """
    ABSOLUTE ALTERNATE APIENTRY BLACKNESS CALLBACK cdecl CONST DELETE DIFFERENCE ERROR exception_code exception_info
    FALSE FAR far hyper IGNORE IN INFINITE interface MAX_PATH MAXBYTE MAXCHAR MAXDWORD MAXINT MAXLONG MAXSHORT MAXUINT
    MAXWORD MINCHAR MININT MINLONG MINSHORT NEAR near NO_ERROR OPAQUE OPTIONAL OUT PASCAL pascal PLANES PURE RELATIVE
    small STRICT THIS TRANSPARENT TRUE UNICODE VOID WHITENESS WIN32 WINAPI WINDING WINVER s_addr s_host s_net h_addr
    h_errno environ abnormal_termination DrawState DrawText GetObject LoadImage CopyFile CreateFont GetMessage
    ASPECTX ASPECTXY ASPECTY BITSPIXEL CDECL COLORRES DEVICEDATA DUPLICATE FASTCALL FORCEINLINE HALFTONE HORZRES
    INTERFACE MAXLONGLONG MAXULONGLONG MINLONGLONG NEWFRAME NEXTBAND NOERROR NUMBRUSHES NUMCOLORS NUMFONTS NUMMARKERS
    NUMPENS NUMRESERVED PASSTHROUGH PHYSICALHEIGHT PHYSICALWIDTH REGISTERED SYNCHRONIZE TECHNOLOGY UNALIGNED VERTRES
    HORZSIZE VERTSIZE MAX_MONITORS MAX_PRIORITY MAX_TOUCH_COUNT MIN_PRIORITY COLOR_BACKGROUND COLOR_DESKTOP
    COLOR_HIGHLIGHT COLOR_MENU COLOR_SCROLLBAR COLOR_WINDOW ctlFirst ctlLast pshHelp s_imp s_impno s_lh sys_errlist
    sys_nerr uuid_t
"""
_WORDS = frozenset(
    [
        *f"{_KEYWORDS} {_STANDARD_MACROS} {_WINDOWS_MACROS}".split(),
        *(f"E{name}" for name in _ERRORS.split()),
        *(f"SIG{name}" for name in _SIGNALS.split()),
    ]
)
_FAMILIES = re.compile(
    r"""u?int(_least|_fast)?(8|16|32|64)_t | u?int(max|ptr)_t
    | (U?INT(_LEAST|_FAST)?(8|16|32|64) | U?INT(MAX|PTR)? | [SU]?CHAR | U?SHRT | U?LL?ONG | S?SIZE | PTRDIFF
       | SIG_ATOMIC | WCHAR | WINT | BOOL) _ (MIN|MAX|WIDTH|BIT)
    | (FLT|DBL|LDBL|FP|FE|LC|MB|SEEK|EXIT|MATH)_[A-Z0-9_]+ | HUGE_VAL[FL]?
    | M_(E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)[fl]?
    | (MAX|MIN)(U?INT|U?LONG|DWORD)(8|16|32|64)
    | SIG_[A-Z]+ | ENO[A-Z]+
    | (chx|cmb|ctl|edt|frm|grp|ico|lst|psh|rad|rct|scr|stc)([1-9]|[12]\d|3[0-2])  # the dialog controls of windows.h
    """,
    re.VERBOSE,
)


class _Reserved:
    def __contains__(self, name: object) -> bool:
        return name in _WORDS or _FAMILIES.fullmatch(str(name)) is not None


RESERVED = _Reserved()
