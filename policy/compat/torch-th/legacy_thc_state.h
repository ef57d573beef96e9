// It follows ATen/Context.h, which used to declare this.
struct THCState;
