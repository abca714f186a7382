; A whole product. The multiplier starts in its low part, and is shifted out as the product is shifted in.
        if signed
        copy    multiplier, low
        endif
        clear   high
        movlw   passes
        movwf   count
        rotate_right low
loop:   btfsc   STATUS, C
        add_carry high, multiplicand
        rotate_right product
        decfsz  count, f
        goto    loop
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
