import click


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, metavar="PORT")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    default=1,
    show_default=True,
    metavar="N",
    help="Processes that speak HTTP. Audits use all cores either way.",
)
def command(host: str, port: int, workers: int) -> None:
    """Run the HTTP service and its pages.

    \b
    Examples:
      auditskill serve
      auditskill serve --host 0.0.0.0 --port 8080
    """
    from auditskill.service.server import serve

    serve(host, port, workers)
