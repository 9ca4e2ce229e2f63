/* Arm's MPS2 board with the AN386 image. There is no heap, so whatever needs one fails to link. */
MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)
SECTIONS {
  .text : { LONG(ORIGIN(ram) + LENGTH(ram)) KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  /* The emulator loads these in place. */
  .data : { *(.data*) } > ram
  .bss : { *(.bss*) . = ALIGN(4); stack_limit = .; } > ram
  /DISCARD/ : { *(.ARM.exidx*) }
}
