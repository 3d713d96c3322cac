"""What every layer needs: errors, time, config, files, locks and text."""
