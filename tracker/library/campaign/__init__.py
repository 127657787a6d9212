"""Between a fight and the timeline: what a fight puts in, and what a prepared one takes out."""
