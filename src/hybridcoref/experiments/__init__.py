"""Reruns the experiments of a paper on any corpus. Each study is a YAML file in studies/."""
