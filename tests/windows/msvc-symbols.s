# What Rust's objects for *-windows-msvc expect of Microsoft's C runtime, and mingw-w64's lacks or names otherwise.
.globl __chkstk, _fltused, "??_7type_info@@6B@"
.text
__chkstk: jmp ___chkstk_ms
.data
_fltused: .long 1
"??_7type_info@@6B@": .quad 0
