; A stand-in for Tiny Bootloader in the simulator. It speaks that protocol, and like the original protects nothing.
; src/bench/models/tiny-model.ts puts the chip's header and the constants in capitals before this text.

packet  equ     0x20            ; the address, high byte first, the count, the data and the check
count   equ     0x70
sum     equ     0x71
timer   equ     0x72            ; three bytes
page    equ     0x75
EEPROM_PAGE_BIT equ 6

        errorlevel -302, -306
        __config CONFIG_WORD

        org     0
        movlw   high entry
        movwf   PCLATH
        goto    entry

        org     SLOT + 4
entry:  bsf     STATUS, RP0
        movlw   BAUD_DIVIDER
        movwf   SPBRG
        movlw   (1 << TXEN) | (BAUD_HIGH_SPEED << BRGH)
        movwf   TXSTA
        clrf    STATUS
        movlw   (1 << SPEN) | (1 << CREN)
        movwf   RCSTA
        call    take_first
        xorlw   0xc1
        bnz     leave
        movlw   ID
        movwf   TXREG
written:
        movlw   ACK
answer: clrf    STATUS
        movwf   TXREG
        call    take_first
        movwf   page
        call    take
        call    take
        movwf   count
fill:   call    take
        decfsz  packet + 2, f
        goto    fill
        call    take
        movlw   'N'
        bnz     answer

        movf    packet + 1, w
        bsf     STATUS, RP1
        movwf   EEADR
        movf    page, w
        movwf   EEADRH
        movlw   packet + 2
        movwf   FSR
store:  incf    FSR, f
        movf    INDF, w
        movwf   EEDATA
        incf    FSR, f
        movf    INDF, w
        movwf   EEDATH
        bsf     STATUS, RP0
        movlw   (1 << EEPGD) | (1 << WREN)
        btfsc   page, EEPROM_PAGE_BIT
        movlw   1 << WREN
        movwf   EECON1
        movlw   0x55
        movwf   EECON2
        movlw   0xaa
        movwf   EECON2
        bsf     EECON1, WR
        nop
        nop
        if IS_CLASSIC           ; it waits for EEPROM, and there counts cells instead of bytes
        btfsc   EECON1, WR
        goto    $ - 1
        btfss   page, EEPROM_PAGE_BIT
        endif
        decf    count, f
        bcf     STATUS, RP0
        incf    EEADR, f
        decfsz  count, f
        goto    store
        goto    written

take_first:
        clrf    sum
        movlw   packet - 1
        movwf   FSR
; Stores the next byte and gives it in W. Z says whether the sum is 0.
take:   movlw   WAIT_ROUNDS
        movwf   timer + 2
poll:   btfsc   PIR1, RCIF
        goto    taken
        incfsz  timer, f
        goto    poll
        incfsz  timer + 1, f
        goto    poll
        decfsz  timer + 2, f
        goto    poll
leave:  bcf     RCSTA, SPEN
        goto    SLOT
taken:  movf    RCREG, w
        incf    FSR, f
        movwf   INDF
        addwf   sum, f
        return
        end
