; What both probes draw with. It needs STEPS, and room at back and dac.

; Compute level BP, then load it into the DAC at the start of the next retrace.
level:  push ds
        pop es
        mov di, dac
        xor bx, bx
.entry: mov al, bl
        call .scale
        mov al, bl
        shr al, 2
        call .scale
        imul ax, bx, 5
        not al
        call .scale
        inc bl
        jnz .entry
        call retrace
        mov dx, 3C8h
        xor al, al
        out dx, al
        inc dx
        mov si, dac
        mov cx, 768
        rep outsb
        ret
.scale: and ax, 63
        mul bp
        mov cl, STEPS
        div cl
        stosb
        ret

; Draw picture BP into the back buffer.
draw:   mov es, [back]
        xor di, di
        xor dx, dx
.row:   imul bx, bp, 3
        mov cx, 320
.pixel: mov al, bl
        xor al, dl
        stosb
        inc bx
        loop .pixel
        inc dx
        cmp dx, 200
        jb .row
        xor bx, bx
        mov al, 255
.bar:   mov di, bx
        imul cx, bp, 16
        rep stosb
        add bx, 320
        cmp bx, 8 * 320
        jb .bar
        ret

; Copy the back buffer to the screen.
show:   push ds
        mov ds, [back]
        push 0A000h
        pop es
        xor si, si
        xor di, di
        mov cx, 32000
        rep movsw
        pop ds
        ret

; Wait for the leading edge of vertical retrace.
retrace:
        mov dx, 3DAh
.leave: in al, dx
        test al, 8
        jnz .leave
.enter: in al, dx
        test al, 8
        jz .enter
        ret

; AX = low word of the BIOS tick count.
ticks:  push ds
        push 40h
        pop ds
        mov ax, [6Ch]
        pop ds
        ret

key:    xor ah, ah
        int 16h
        ret
