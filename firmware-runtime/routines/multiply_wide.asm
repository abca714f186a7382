; A whole product. The multiplier starts in its low part, and is shifted out as the product is shifted in.
        if signed
        copy    multiplier, low
        endif
        clear   high
        if rolled
        movlw   passes
        movwf   count
        endif
        if single
        movf    multiplicand, w
        endif
        rotate_right low
loop:
        repeat  copies
        btfsc   STATUS, C
        if single
        addwf   high, f
        else
        add_carry high, multiplicand
        endif
        rotate_right product
        endrepeat
        if rolled
        decfsz  count, f
        goto    loop
        endif
; Read as unsigned, a negative operand was too large by one unit above its top byte.
        if multiplicand_signed
        btfsc   multiplicand.top, 7
        subtract upper, multiplier
        endif
        if multiplier_signed
        btfsc   multiplier.top, 7
        subtract high, multiplicand
        endif
        return
