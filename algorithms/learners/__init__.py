"""Active learners, and the samplers of version spaces that they rest on."""
