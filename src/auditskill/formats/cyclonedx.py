"""A bill of materials: each skill, and the packages that it depends on."""

from collections.abc import Iterable, Iterator

from cyclonedx.model import HashAlgorithm, HashType, Property
from cyclonedx.model.bom import Bom
from cyclonedx.model.component import Component, ComponentType
from cyclonedx.output.json import JsonV1Dot6
from packageurl import PackageURL

from auditskill.report import Dependency, Report, Result
from auditskill.version import __version__

_PURL_TYPES = {"PyPI": "pypi", "npm": "npm", "RubyGems": "gem", "crates.io": "cargo", "Go": "golang", "conda": "conda"}


def cyclonedx(results: Iterable[Result]) -> Iterator[str]:
    bom, packages = Bom(), dict[str, Component]()
    bom.metadata.tools.components.add(Component(name="auditskill", version=__version__, bom_ref="auditskill"))
    for report in (result for result in results if isinstance(result, Report)):
        skill, needed = _skill(report), []
        for dependency in report.dependencies:
            library = _library(dependency)
            needed.append(packages.setdefault(str(library.bom_ref), library))
            place = f"{report.source}: {dependency.file}:{dependency.line} {dependency.range or ''}".strip()
            needed[-1].properties.add(Property(name="auditskill:required_at", value=place))
        bom.components.add(skill)
        bom.register_dependency(skill, needed)
    bom.components.update(packages.values())
    yield JsonV1Dot6(bom).output_as_string(indent=2) + "\n"


def _skill(report: Report) -> Component:
    return Component(
        name=report.skill_name or report.source,
        type=ComponentType.APPLICATION,
        bom_ref=f"{report.component}:{report.source}",
        hashes=[HashType(alg=HashAlgorithm.SHA_256, content=report.bundle_hash.removeprefix("sha256:"))],
        properties=[Property(name="auditskill:verdict", value=report.verdict.value)],
    )


def _library(dependency: Dependency) -> Component:
    namespace, _, name = dependency.name.rpartition("/")
    purl = PackageURL(_PURL_TYPES.get(dependency.ecosystem, "generic"), namespace or None, name, dependency.version)
    return Component(name=dependency.name, version=dependency.version, purl=purl, bom_ref=purl.to_string())
