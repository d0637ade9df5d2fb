operations! {}
