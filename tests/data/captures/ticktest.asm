; Plays the pictures of fadetest.asm as the game plays a graph, under either BIOS tick.
;   nasm -f bin ticktest.asm -o NOMINAL.COM
;   nasm -f bin -DLAUNCHER ticktest.asm -o LAUNCHER.COM
;
; With LAUNCHER, the timer's divisor is 21,845 and 50 of every 137 interrupts reach the BIOS.
; Wait for a key (start the capture here), fade in, and at each retrace show the next picture if
; the BIOS has counted 3 ticks since the last. Hold picture 20 for 70 retraces, and fade out.
        cpu 186
        org 100h
STEPS   equ 40
DELAY   equ 3

        cld
        mov ax, 0013h
        int 10h
        mov ax, cs
        add ax, 1000h
        mov [back], ax
        xor bp, bp
        call level
        call draw
        call show
        inc bp
        call draw
        call key
%ifdef LAUNCHER
        mov ax, 3508h
        int 21h
        mov [bios], bx
        mov [bios + 2], es
        mov dx, timer
        mov ax, 2508h
        int 21h
        mov bx, 21845
        call divisor
%endif

        call ticks
        mov [last], ax
        xor bp, bp
.in:    inc bp
        call level
        cmp bp, STEPS
        jb .in

        mov bp, 1
.step:  call retrace
        call ticks
        mov bx, ax
        sub bx, [last]
        cmp bx, DELAY
        jb .step
        mov [last], ax
        call show
        inc bp
        call draw
        cmp bp, 20
        jbe .step

        mov cx, 70
.hold:  call retrace
        loop .hold

        mov bp, STEPS
.out:   call level
        dec bp
        cmp bp, 1
        ja .out
        xor bp, bp
        call level

%ifdef LAUNCHER
        xor bx, bx
        call divisor
        lds dx, [bios]
        mov ax, 2508h
        int 21h
%endif
        call key
        mov ax, 0003h
        int 10h
        mov ax, 4C00h
        int 21h

timer:  add word [cs:share], 50
        cmp word [cs:share], 137
        jb .keep
        sub word [cs:share], 137
        jmp far [cs:bios]
.keep:  push ax
        mov al, 20h
        out 20h, al
        pop ax
        iret

; Make the timer interrupt every BX cycles.
divisor:
        mov al, 36h
        out 43h, al
        mov al, bl
        out 40h, al
        mov al, bh
        out 40h, al
        ret

%include "probe.inc"

share:  dw 136

        section .bss
back:   resw 1
last:   resw 1
bios:   resd 1
dac:    resb 768
