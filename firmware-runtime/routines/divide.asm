; Python's floored quotient and remainder. The dividend starts in the quotient.
; For a negative dividend a, a // d is ~(~a // d), and a % d is d - 1 - (~a % d).
; Bit 0 of signs says that this was done, and bit 1 that both operands were negated first.
        if signed
        clrf    signs
        if divisor_signed
        btfss   divisor.top, 7
        goto    dividend
        bsf     signs, 1
        negate  divisor
        rlf     quotient.top, w
        negate  quotient
        btfsc   STATUS, C               ; the most negative dividend is now right only as unsigned
        goto    start
        endif
dividend: btfss quotient.top, 7
        goto    start
        bsf     signs, 0
        complement quotient
        endif
start:  clear   remainder
        movlw   passes
        movwf   count
        rotate_left quotient
loop:   rotate_left remainder
        if single
        movf    divisor, w
        subwf   remainder, w
        btfsc   STATUS, C
        movwf   remainder
        else
        if tight
        btfsc   STATUS, C
        goto    take
        endif
        if_below remainder, divisor, next
take:   subtract remainder, divisor
        bsf     STATUS, C
        endif
next:   rotate_left quotient
        decfsz  count, f
        goto    loop
        if signed
        btfss   signs, 0
        goto    restore
        complement quotient
        complement remainder
        add     remainder, divisor
restore:
        if divisor_signed
        btfsc   signs, 1
        negate  remainder
        endif
        endif
        return
