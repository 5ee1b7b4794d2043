name: Verify

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  verify:
    name: Java ${{ matrix.java }}, ${{ matrix.profile }}
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # browser: the console in the runner's Chrome. pgbouncer: the pooler and pg_dump. docker: Testcontainers.
        include:
          - { java: 17, profile: "browser,pgbouncer" }
          - { java: 25, profile: "browser,pgbouncer" }
          - { java: 25, profile: docker }
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-java@v6
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      - name: Install Redis, PgBouncer and PostgreSQL
        run: sudo apt-get update -qq && sudo apt-get install -y -qq redis-server pgbouncer postgresql
      - name: Verify
        run: ./mvnw --batch-mode --no-transfer-progress verify -P${{ matrix.profile }} -Dtest.browser=google-chrome
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: reports-${{ strategy.job-index }}
          path: target/*-reports

  console:
    name: Console source
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v7
      - run: npm ci --ignore-scripts
      - run: npm run check

  stack:
    name: Demo stack
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - run: kubectl kustomize src/main/kubernetes
      - run: docker compose up --build --wait --wait-timeout 300
      - run: .ci/smoke
      - if: failure()
        run: docker compose logs --no-color
