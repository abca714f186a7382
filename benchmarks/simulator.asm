; The loads of simulator.js, which defines one of them, TIMER0 and INTERRUPTS. Timers 0 and 1 run in all.
    #include <p16f877.inc>
    radix   dec
    __config 0x3f72

buffer equ 0x30
    cblock  0x70
    saved:2, ticks, seed, count, swapped, crc:2, product:2
    endc

    goto    start
    org     4
    movwf   saved
    swapf   STATUS, w
    movwf   saved+1
    bcf     INTCON, T0IF
    incf    ticks, f
    swapf   saved+1, w
    movwf   STATUS
    swapf   saved, f
    swapf   saved, w
    retfie
start:
    clrf    ticks
    bsf     STATUS, RP0
    movlw   TIMER0
    movwf   OPTION_REG
    clrf    TRISB
    clrf    TRISD
    bcf     STATUS, RP0
    movlw   1
    movwf   T1CON
    movlw   INTERRUPTS
    movwf   INTCON

; Makes noise, sorts it, and takes its CRC and some products: calls, skips, carries and indirect addressing.
    ifdef   COMPUTE
    movlw   1
    movwf   seed
    clrf    crc
    clrf    crc+1
again:
    movlw   buffer
    movwf   FSR
noise:
    bcf     STATUS, C
    rrf     seed, f
    movlw   0xb8
    btfsc   STATUS, C
    xorwf   seed, f
    movf    seed, w
    movwf   INDF
    incf    FSR, f
    btfss   FSR, 6
    goto    noise
sort:
    movlw   buffer
    movwf   FSR
    movlw   15
    movwf   count
    clrf    swapped
pair:
    movf    INDF, w
    incf    FSR, f
    subwf   INDF, w
    btfsc   STATUS, C
    goto    sorted
    subwf   INDF, f
    decf    FSR, f
    addwf   INDF, f
    incf    FSR, f
    incf    swapped, f
sorted:
    decfsz  count, f
    goto    pair
    movf    swapped, f
    btfss   STATUS, Z
    goto    sort
    movlw   buffer
    movwf   FSR
check:
    movf    INDF, w
    call    add_to_crc
    call    multiply
    incf    FSR, f
    btfss   FSR, 6
    goto    check
    goto    again
add_to_crc:
    xorwf   crc+1, f
    movlw   8
    movwf   count
crc_bit:
    bcf     STATUS, C
    rlf     crc, f
    rlf     crc+1, f
    btfss   STATUS, C
    goto    crc_next
    movlw   0x10
    xorwf   crc+1, f
    movlw   0x21
    xorwf   crc, f
crc_next:
    decfsz  count, f
    goto    crc_bit
    return
multiply:
    movf    crc, w
    movwf   product
    clrf    product+1
    movlw   8
    movwf   count
    movf    crc+1, w
    rrf     product, f
partial:
    btfsc   STATUS, C
    addwf   product+1, f
    rrf     product+1, f
    rrf     product, f
    decfsz  count, f
    goto    partial
    return
    endif

; Shifts readings of a timer out of two pins.
    ifdef   SHIFT_OUT
again:
    movf    TMR1L, w
    movwf   seed
    movlw   8
    movwf   count
next:
    rlf     seed, f
    btfss   STATUS, C
    bcf     PORTD, 0
    btfsc   STATUS, C
    bsf     PORTD, 0
    bsf     PORTD, 1
    bcf     PORTD, 1
    decfsz  count, f
    goto    next
    goto    again
    endif

    ifdef   BLINK
    clrf    count
    clrf    seed
again:
    movlw   1
    xorwf   PORTB, f
    movlw   13
    movwf   swapped
wait:
    decfsz  count, f
    goto    wait
    decfsz  seed, f
    goto    wait
    decfsz  swapped, f
    goto    wait
    goto    again
    endif

    end
