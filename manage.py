#!/usr/bin/env python
from reviewapp.cli import main

if __name__ == "__main__":
    main()
