"""`castlist doctor`: what a deployment lacks, and what to ask its admins for."""
