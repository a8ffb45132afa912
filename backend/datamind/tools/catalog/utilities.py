from datamind.tools.tool import Tool

TOOLS: tuple[Tool, ...] = ()
