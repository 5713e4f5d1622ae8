"""An episode's life: admission, revisions, corrections, cancelling, erasure and retention."""
