from gazenote.demo.desk import DemoAoi
from gazenote.demo.study import Demo, write_demo

__all__ = ["Demo", "DemoAoi", "write_demo"]
