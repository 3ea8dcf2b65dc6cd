"""The trusted rules for limits, integrals, series and expectations. Each replaces its node by an elementary formula."""
