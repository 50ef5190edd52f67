FROM python:3.12-slim
COPY pyproject.toml hatch_build.py constraints.txt README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir -c /source/constraints.txt '/source[cluster]' \
    && useradd --system --uid 10001 --no-create-home auditskill \
    && install -d -m 700 -o auditskill /data
USER 10001
ENV AUDITSKILL_HOME=/data
VOLUME /data
EXPOSE 8000
CMD ["auditskill", "serve", "--host", "0.0.0.0"]
