"""The only code that sends anything: issues through `gate`, and exports through `otlp`."""
