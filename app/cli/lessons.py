"""`bigtheta lessons`."""

from pathlib import Path

import click


@click.command()
@click.argument("lesson", required=False)
@click.option("--port", type=click.IntRange(1, 65535), metavar="N", help="On 127.0.0.1.  [default: a free one]")
@click.option("--browser/--no-browser", default=True, show_default=True, help="Open the lesson in a browser.")
@click.option("--copy", type=click.Path(path_type=Path), metavar="DIR", help="Copy its notebook there, to edit.")
def lessons(lesson: str | None, port: int | None, browser: bool, copy: Path | None) -> None:
    """List the interactive lessons, or open one by its number or name."""
    from bigtheta.lessons.catalogue import LESSONS, find

    chosen = LESSONS if lesson is None else (find(lesson),)
    if copy:
        for each in chosen:
            click.echo(each.copy_to(copy))
        click.echo("Edit a copy with `marimo edit FILE`, and show it with `marimo run FILE`.", err=True)
    elif lesson is None:
        for each in chosen:
            click.echo(f"{each.number}  {each.name:12}{each.title}")
        click.echo("\nOpen one with `bigtheta lessons 1`.")
    else:
        from bigtheta.lessons.server import serve

        serve(chosen[0], port=port, browser=browser)
