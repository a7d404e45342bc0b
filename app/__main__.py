"""`python -m bigtheta`."""

from bigtheta.cli import main

if __name__ == "__main__":
    main()
