lesson_names = first-launch indexing guards strides two-dimensions device-memory shared-memory \
	races block-sums warps shuffles atomics ballots coalescing tiles scan floating-point occupancy \
	sum-ladder transpose-ladder matmul-ladder

nobase_dist_cutor_DATA += $(lesson_names:%=lessons/%.md) lessons/README.md \
	lessons/template/lesson.md
