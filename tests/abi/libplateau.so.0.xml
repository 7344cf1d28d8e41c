<abi-corpus version='2.1' architecture='elf-amd-x86_64' soname='libplateau.so.0'>
  <elf-function-symbols>
    <elf-symbol name='plateau_analyse' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_compare' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_evaluate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_evaluate_pair' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_fit' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_last_error' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_likelihood' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_likelihood_ratio' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_draw' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_load' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_load_from_memory' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_save' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_save_to_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_summary' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_table' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_with_coefficients' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_model_with_replicates' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_describe' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_boolean' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_integer' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_number' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_numbers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_progress' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_options_set_table' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_plot' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_predict' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_refuse_argument' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_report' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_input_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_input_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_level' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_output_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_read_fields' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_scorer_score' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_simulate' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_specify' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_add_matrix' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_add_numbers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_add_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_column_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_column_name' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_create' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_format' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_get_codes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_get_numbers' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_get_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_is_text' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_parse_csv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_read_csv' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_table_row_count' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_text_data' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_text_free' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_text_size' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_version' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <elf-variable-symbols>
    <elf-symbol name='plateau_layout_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='plateau_row_status_values' size='4' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-variable-symbols>
  <abi-instr address-size='64' path='stub.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='a84c031d'/>
    <type-decl name='double' size-in-bits='64' id='a0eb0f08'/>
    <enum-decl name='plateau_layout' id='d6de7c91'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLATEAU_COLUMN_MAJOR' value='0'/>
      <enumerator name='PLATEAU_ROW_MAJOR' value='1'/>
    </enum-decl>
    <enum-decl name='plateau_row_status' id='f8b46784'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLATEAU_ROW_OK' value='0'/>
      <enumerator name='PLATEAU_ROW_OUTSIDE_RANGE' value='1'/>
      <enumerator name='PLATEAU_ROW_BEYOND_FOLLOW_UP' value='2'/>
      <enumerator name='PLATEAU_ROW_NOT_REACHED' value='3'/>
      <enumerator name='PLATEAU_ROW_NOT_IDENTIFIED' value='4'/>
      <enumerator name='PLATEAU_ROW_MISSING_VALUE' value='5'/>
      <enumerator name='PLATEAU_ROW_UNKNOWN_LEVEL' value='6'/>
      <enumerator name='PLATEAU_ROW_INVALID_VALUE' value='7'/>
    </enum-decl>
    <enum-decl name='plateau_status' id='b11fce0d'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='PLATEAU_OK' value='0'/>
      <enumerator name='PLATEAU_ERROR_ARGUMENT' value='1'/>
      <enumerator name='PLATEAU_ERROR_OPTION' value='2'/>
      <enumerator name='PLATEAU_ERROR_DATA' value='3'/>
      <enumerator name='PLATEAU_ERROR_FILE' value='4'/>
      <enumerator name='PLATEAU_ERROR_MODEL_FILE' value='5'/>
      <enumerator name='PLATEAU_ERROR_FIT' value='6'/>
      <enumerator name='PLATEAU_ERROR_LIMIT' value='7'/>
      <enumerator name='PLATEAU_CANCELLED' value='8'/>
      <enumerator name='PLATEAU_ERROR_MEMORY' value='9'/>
      <enumerator name='PLATEAU_ERROR_INTERNAL' value='10'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' id='95e97e5e'/>
    <type-decl name='long int' size-in-bits='64' id='95e97e5f'/>
    <typedef-decl name='__int32_t' type-id='95e97e5e' id='33f57a65'/>
    <typedef-decl name='__int64_t' type-id='95e97e5f' id='0c9942d2'/>
    <typedef-decl name='int32_t' type-id='33f57a65' id='3ff5601b'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' id='9da381c4'/>
    <typedef-decl name='plateau_model' type-id='fa2ac027' id='f32eb5ac'/>
    <typedef-decl name='plateau_options' type-id='236e5ec4' id='d15c67ab'/>
    <typedef-decl name='plateau_progress' type-id='90568e29' id='f0462270'/>
    <typedef-decl name='plateau_scorer' type-id='1978b046' id='ef851503'/>
    <typedef-decl name='plateau_status' type-id='b11fce0d' id='369120d9'/>
    <typedef-decl name='plateau_table' type-id='4899dc3e' id='c4e660a1'/>
    <typedef-decl name='plateau_text' type-id='8ddcfd81' id='66af9678'/>
    <type-decl name='unnamed-enum-underlying-type-32' is-anonymous='yes' size-in-bits='32' alignment-in-bits='32' id='9cac1fee'/>
    <qualified-type-def type-id='a84c031d' const='yes' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' id='80f4b756'/>
    <qualified-type-def type-id='80f4b756' const='yes' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' id='13956559'/>
    <pointer-type-def type-id='80f4b756' size-in-bits='64' id='7d3cd834'/>
    <qualified-type-def type-id='a0eb0f08' const='yes' id='c80c3491'/>
    <pointer-type-def type-id='c80c3491' size-in-bits='64' id='a6370261'/>
    <qualified-type-def type-id='f32eb5ac' const='yes' id='8402755c'/>
    <pointer-type-def type-id='8402755c' size-in-bits='64' id='45dee8c2'/>
    <qualified-type-def type-id='d15c67ab' const='yes' id='632631bb'/>
    <pointer-type-def type-id='632631bb' size-in-bits='64' id='a6200743'/>
    <qualified-type-def type-id='ef851503' const='yes' id='e8e06033'/>
    <pointer-type-def type-id='e8e06033' size-in-bits='64' id='b237475b'/>
    <qualified-type-def type-id='c4e660a1' const='yes' id='e853a1f1'/>
    <pointer-type-def type-id='e853a1f1' size-in-bits='64' id='96a7cbc1'/>
    <qualified-type-def type-id='66af9678' const='yes' id='1b9f7da8'/>
    <pointer-type-def type-id='1b9f7da8' size-in-bits='64' id='fe1293a6'/>
    <pointer-type-def type-id='a0eb0f08' size-in-bits='64' id='7408d286'/>
    <pointer-type-def type-id='3ff5601b' size-in-bits='64' id='4aafb922'/>
    <pointer-type-def type-id='9da381c4' size-in-bits='64' id='cb785ebf'/>
    <pointer-type-def type-id='f32eb5ac' size-in-bits='64' id='3831904f'/>
    <pointer-type-def type-id='3831904f' size-in-bits='64' id='db064eff'/>
    <pointer-type-def type-id='d15c67ab' size-in-bits='64' id='e203c2f2'/>
    <pointer-type-def type-id='e203c2f2' size-in-bits='64' id='a3ebba08'/>
    <pointer-type-def type-id='ef851503' size-in-bits='64' id='c419126c'/>
    <pointer-type-def type-id='c419126c' size-in-bits='64' id='f977c432'/>
    <pointer-type-def type-id='c4e660a1' size-in-bits='64' id='ca858514'/>
    <pointer-type-def type-id='ca858514' size-in-bits='64' id='0e30c09a'/>
    <pointer-type-def type-id='66af9678' size-in-bits='64' id='f3927dd9'/>
    <pointer-type-def type-id='f3927dd9' size-in-bits='64' id='629c4589'/>
    <pointer-type-def type-id='85ceea05' size-in-bits='64' id='90568e29'/>
    <pointer-type-def type-id='48b5725f' size-in-bits='64' id='eaa32e2f'/>
    <class-decl name='plateau_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='fa2ac027'/>
    <class-decl name='plateau_options' is-struct='yes' visibility='default' is-declaration-only='yes' id='236e5ec4'/>
    <class-decl name='plateau_scorer' is-struct='yes' visibility='default' is-declaration-only='yes' id='1978b046'/>
    <class-decl name='plateau_table' is-struct='yes' visibility='default' is-declaration-only='yes' id='4899dc3e'/>
    <class-decl name='plateau_text' is-struct='yes' visibility='default' is-declaration-only='yes' id='8ddcfd81'/>
    <type-decl name='void' id='48b5725f'/>
    <function-decl name='plateau_last_error' mangled-name='plateau_last_error' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_last_error'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plateau_refuse_argument' mangled-name='plateau_refuse_argument' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_refuse_argument'>
      <parameter type-id='80f4b756' name='message'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_version' mangled-name='plateau_version' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_version'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plateau_text_data' mangled-name='plateau_text_data' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_text_data'>
      <parameter type-id='fe1293a6' name='text'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='plateau_text_size' mangled-name='plateau_text_size' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_text_size'>
      <parameter type-id='fe1293a6' name='text'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='plateau_text_free' mangled-name='plateau_text_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_text_free'>
      <parameter type-id='f3927dd9' name='text'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plateau_options_create' mangled-name='plateau_options_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_create'>
      <parameter type-id='a3ebba08' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_free' mangled-name='plateau_options_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_free'>
      <parameter type-id='e203c2f2' name='options'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plateau_options_set' mangled-name='plateau_options_set' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='80f4b756' name='value'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_number' mangled-name='plateau_options_set_number' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_number'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a0eb0f08' name='value'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_integer' mangled-name='plateau_options_set_integer' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_integer'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='9da381c4' name='value'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_boolean' mangled-name='plateau_options_set_boolean' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_boolean'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='3ff5601b' name='value'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_numbers' mangled-name='plateau_options_set_numbers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_numbers'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a6370261' name='values'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_table' mangled-name='plateau_options_set_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_table'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='96a7cbc1' name='table'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_set_progress' mangled-name='plateau_options_set_progress' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_set_progress'>
      <parameter type-id='e203c2f2' name='options'/>
      <parameter type-id='f0462270' name='callback'/>
      <parameter type-id='eaa32e2f' name='payload'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_options_describe' mangled-name='plateau_options_describe' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_options_describe'>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_create' mangled-name='plateau_table_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_create'>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_free' mangled-name='plateau_table_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_free'>
      <parameter type-id='ca858514' name='table'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plateau_table_add_numbers' mangled-name='plateau_table_add_numbers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_add_numbers'>
      <parameter type-id='ca858514' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a6370261' name='values'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_add_text' mangled-name='plateau_table_add_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_add_text'>
      <parameter type-id='ca858514' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='13956559' name='values'/>
      <parameter type-id='9da381c4' name='count'/>
      <return type-id='369120d9'/>
    </function-decl>
    <var-decl name='plateau_layout_values' type-id='d6de7c91' mangled-name='plateau_layout_values' visibility='default' elf-symbol-id='plateau_layout_values'/>
    <function-decl name='plateau_table_add_matrix' mangled-name='plateau_table_add_matrix' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_add_matrix'>
      <parameter type-id='ca858514' name='table'/>
      <parameter type-id='13956559' name='names'/>
      <parameter type-id='a6370261' name='values'/>
      <parameter type-id='9da381c4' name='rows'/>
      <parameter type-id='9da381c4' name='columns'/>
      <parameter type-id='3ff5601b' name='layout'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_read_csv' mangled-name='plateau_table_read_csv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_read_csv'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_parse_csv' mangled-name='plateau_table_parse_csv' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_parse_csv'>
      <parameter type-id='80f4b756' name='bytes'/>
      <parameter type-id='9da381c4' name='size'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_row_count' mangled-name='plateau_table_row_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_row_count'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='cb785ebf' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_column_count' mangled-name='plateau_table_column_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_column_count'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='cb785ebf' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_column_name' mangled-name='plateau_table_column_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_column_name'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='9da381c4' name='column'/>
      <parameter type-id='7d3cd834' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_is_text' mangled-name='plateau_table_is_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_is_text'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='4aafb922' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_get_numbers' mangled-name='plateau_table_get_numbers' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_get_numbers'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='7408d286' name='out'/>
      <parameter type-id='9da381c4' name='capacity'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_get_text' mangled-name='plateau_table_get_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_get_text'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='9da381c4' name='row'/>
      <parameter type-id='7d3cd834' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_get_codes' mangled-name='plateau_table_get_codes' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_get_codes'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='4aafb922' name='out'/>
      <parameter type-id='9da381c4' name='capacity'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_table_format' mangled-name='plateau_table_format' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_table_format'>
      <parameter type-id='96a7cbc1' name='table'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter type-id='629c4589' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_fit' mangled-name='plateau_fit' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_fit'>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_free' mangled-name='plateau_model_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_free'>
      <parameter type-id='3831904f' name='model'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plateau_model_table' mangled-name='plateau_model_table' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_table'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_summary' mangled-name='plateau_model_summary' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_summary'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='80f4b756' name='format'/>
      <parameter type-id='629c4589' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_save' mangled-name='plateau_model_save' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_save'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='80f4b756' name='path'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_save_to_text' mangled-name='plateau_model_save_to_text' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_save_to_text'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='629c4589' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_load' mangled-name='plateau_model_load' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_load'>
      <parameter type-id='80f4b756' name='path'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_load_from_memory' mangled-name='plateau_model_load_from_memory' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_load_from_memory'>
      <parameter type-id='80f4b756' name='bytes'/>
      <parameter type-id='9da381c4' name='size'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <var-decl name='plateau_row_status_values' type-id='f8b46784' mangled-name='plateau_row_status_values' visibility='default' elf-symbol-id='plateau_row_status_values'/>
    <function-decl name='plateau_predict' mangled-name='plateau_predict' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_predict'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_create' mangled-name='plateau_scorer_create' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_create'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='f977c432' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_free' mangled-name='plateau_scorer_free' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_free'>
      <parameter type-id='c419126c' name='scorer'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='plateau_scorer_input_count' mangled-name='plateau_scorer_input_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_input_count'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='cb785ebf' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_input_name' mangled-name='plateau_scorer_input_name' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_input_name'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='9da381c4' name='input'/>
      <parameter type-id='7d3cd834' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_level' mangled-name='plateau_scorer_level' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_level'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='9da381c4' name='input'/>
      <parameter type-id='80f4b756' name='label'/>
      <parameter type-id='7408d286' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_read_fields' mangled-name='plateau_scorer_read_fields' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_read_fields'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='13956559' name='names'/>
      <parameter type-id='13956559' name='fields'/>
      <parameter type-id='9da381c4' name='count'/>
      <parameter type-id='7408d286' name='inputs'/>
      <parameter type-id='9da381c4' name='input_count'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_output_count' mangled-name='plateau_scorer_output_count' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_output_count'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='cb785ebf' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_scorer_score' mangled-name='plateau_scorer_score' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_scorer_score'>
      <parameter type-id='b237475b' name='scorer'/>
      <parameter type-id='a6370261' name='inputs'/>
      <parameter type-id='9da381c4' name='input_count'/>
      <parameter type-id='7408d286' name='estimates'/>
      <parameter type-id='7408d286' name='lower'/>
      <parameter type-id='7408d286' name='upper'/>
      <parameter type-id='4aafb922' name='statuses'/>
      <parameter type-id='9da381c4' name='capacity'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_compare' mangled-name='plateau_compare' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_compare'>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_likelihood_ratio' mangled-name='plateau_likelihood_ratio' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_likelihood_ratio'>
      <parameter type-id='45dee8c2' name='smaller'/>
      <parameter type-id='45dee8c2' name='larger'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_specify' mangled-name='plateau_specify' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_specify'>
      <parameter type-id='96a7cbc1' name='covariates'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_with_coefficients' mangled-name='plateau_model_with_coefficients' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_with_coefficients'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='a6370261' name='values'/>
      <parameter type-id='9da381c4' name='count'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_draw' mangled-name='plateau_model_draw' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_draw'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_likelihood' mangled-name='plateau_likelihood' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_likelihood'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_simulate' mangled-name='plateau_simulate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_simulate'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='covariates'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_analyse' mangled-name='plateau_analyse' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_analyse'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_plot' mangled-name='plateau_plot' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_plot'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='80f4b756' name='name'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='629c4589' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_evaluate' mangled-name='plateau_evaluate' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_evaluate'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_evaluate_pair' mangled-name='plateau_evaluate_pair' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_evaluate_pair'>
      <parameter type-id='45dee8c2' name='first'/>
      <parameter type-id='45dee8c2' name='second'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='0e30c09a' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_report' mangled-name='plateau_report' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_report'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='data'/>
      <parameter type-id='a6200743' name='options'/>
      <parameter type-id='629c4589' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-decl name='plateau_model_with_replicates' mangled-name='plateau_model_with_replicates' visibility='default' binding='global' size-in-bits='64' elf-symbol-id='plateau_model_with_replicates'>
      <parameter type-id='45dee8c2' name='model'/>
      <parameter type-id='96a7cbc1' name='replicates'/>
      <parameter type-id='db064eff' name='out'/>
      <return type-id='369120d9'/>
    </function-decl>
    <function-type size-in-bits='64' id='85ceea05'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='a0eb0f08'/>
      <return type-id='3ff5601b'/>
    </function-type>
  </abi-instr>
</abi-corpus>
