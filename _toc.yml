format: jb-book
root: docs/index
parts:
  - caption: Getting started
    chapters:
      - file: docs/running
      - file: docs/which-method
  - caption: I. Know your data
    chapters:
      - file: docs/parts/1
      - file: labs/01_describing_data
        sections: [file: labs/worksheets/01_describing_data]
      - file: labs/02_sampling_and_intervals
        sections: [file: labs/worksheets/02_sampling_and_intervals]
      - file: labs/03_hypothesis_testing
        sections: [file: labs/worksheets/03_hypothesis_testing]
      - file: labs/04_warehouse_and_olap
        sections: [file: labs/worksheets/04_warehouse_and_olap]
  - caption: II. Prepare it
    chapters:
      - file: docs/parts/2
      - file: labs/05_cleaning_and_encoding
        sections: [file: labs/worksheets/05_cleaning_and_encoding]
      - file: labs/06_attribute_transformation
        sections: [file: labs/worksheets/06_attribute_transformation]
      - file: labs/07_feature_selection
        sections: [file: labs/worksheets/07_feature_selection]
      - file: labs/08_pca_and_lda
        sections: [file: labs/worksheets/08_pca_and_lda]
      - file: labs/09_manifold_learning
        sections: [file: labs/worksheets/09_manifold_learning]
  - caption: III. Predict
    chapters:
      - file: docs/parts/3
      - file: labs/10_simple_linear_regression
        sections: [file: labs/worksheets/10_simple_linear_regression]
      - file: labs/11_multiple_linear_regression
        sections: [file: labs/worksheets/11_multiple_linear_regression]
      - file: labs/12_classification
        sections: [file: labs/worksheets/12_classification]
      - file: labs/13_logistic_regression
        sections: [file: labs/worksheets/13_logistic_regression]
      - file: labs/14_naive_bayes
        sections: [file: labs/worksheets/14_naive_bayes]
      - file: labs/15_nearest_neighbours
        sections: [file: labs/worksheets/15_nearest_neighbours]
      - file: labs/16_decision_trees
        sections: [file: labs/worksheets/16_decision_trees]
      - file: labs/17_random_forests
        sections: [file: labs/worksheets/17_random_forests]
      - file: labs/18_support_vector_machines
        sections: [file: labs/worksheets/18_support_vector_machines]
      - file: labs/19_neural_networks
        sections: [file: labs/worksheets/19_neural_networks]
      - file: labs/choosing_a_model
  - caption: IV. Discover
    chapters:
      - file: docs/parts/4
      - file: labs/20_k_means
        sections: [file: labs/worksheets/20_k_means]
      - file: labs/21_hierarchical_and_density_clustering
        sections: [file: labs/worksheets/21_hierarchical_and_density_clustering]
      - file: labs/22_image_compression
        sections: [file: labs/worksheets/22_image_compression]
      - file: labs/23_association_rules
        sections: [file: labs/worksheets/23_association_rules]
      - file: labs/24_anomaly_detection
        sections: [file: labs/worksheets/24_anomaly_detection]
  - caption: V. Apply
    chapters:
      - file: docs/parts/5
      - file: labs/25_recommenders
        sections: [file: labs/worksheets/25_recommenders]
      - file: labs/26_text_mining
        sections: [file: labs/worksheets/26_text_mining]
      - file: labs/27_forecasting
        sections: [file: labs/worksheets/27_forecasting]
      - file: labs/28_mining_at_scale
        sections: [file: labs/worksheets/28_mining_at_scale]
      - file: labs/29_capstone
  - caption: Reference
    chapters:
      - file: docs/glossary
      - file: docs/data
      - file: docs/own-data
      - file: docs/file-formats
      - file: docs/reference
      - file: docs/performance
  - caption: Teaching and contributing
    chapters:
      - file: docs/instructors
      - file: docs/marking
      - file: docs/lms
      - file: docs/grading
      - file: docs/course-plans
      - file: docs/lab-guide
      - file: docs/keys
      - file: docs/contributing
