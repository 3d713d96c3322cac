"""What the scrubber looks for. Hooks import these modules, so importing one compiles nothing."""
