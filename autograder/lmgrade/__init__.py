"""From a class's download to marks and feedback, on nbgrader's course layout and gradebook."""
