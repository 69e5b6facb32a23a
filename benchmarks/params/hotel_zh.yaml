embed:
  class_threshold: 0.7
