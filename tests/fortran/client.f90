! Every kind of call through module plateau. It is built with floating-point traps on.
module watching
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  integer :: failures = 0
  real(real64) :: latest = -1, stop_at = 2
contains
  subroutine expect(holds, claim)
    logical, intent(in) :: holds
    character(*), intent(in) :: claim
    if (holds) return
    print "(2a)", "Not so: ", claim
    failures = failures + 1
  end subroutine

  elemental logical function near(one, other)
    real(real64), intent(in) :: one, other
    near = abs(one - other) < 1e-9_real64
  end function

  logical function watch(stage, fraction)
    character(*), intent(in) :: stage
    real(real64), intent(in) :: fraction
    call expect(len(stage) > 0 .and. fraction >= latest, "progress has a stage, and never falls")
    latest = fraction
    watch = fraction < stop_at
  end function
end module watching

program client
  use watching
  use plateau
  implicit none

  character(*), parameter :: arm = "治療", treated = "né 🩺"
  type(plateau_table) :: data, table
  type(plateau_options) :: options
  type(plateau_model) :: model
  integer :: status, row

  ! Each arm's events all come before any censoring, so its cure fraction is 0.4 or 0.6.
  call data%add_matrix(["time ", "event"], reshape([real(real64) :: &
    1, 2, 3, 9, 9, 1.5, 2.5, 9, 9, 9, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0], [10, 2]))
  call data%add_text(arm, [character(12) :: ("a", row=1, 5), (treated, row=6, 10)])
  call options%set("incidence", "`" // arm // "`")
  call options%set_progress(watch)
  model = plateau_fit(data, options)
  call expect(near(latest, 1.0_real64), "progress reaches 1")
  call options%set_progress()

  call check_tables()
  call check_predictions()
  call check_saving()
  call check_parametric()
  call check_analyses()
  call check_failures()
  call data%free()
  call options%free()
  if (failures > 0) error stop 1

contains

  subroutine check_tables()
    call expect(data%row_count() == 10, "the rows are counted")
    call expect(data%column_name(data%column_count()) == arm, "columns count from 1")
    call expect(data%is_text(arm), "text is text")
    call expect(len(data%text(arm, 10)) == len(treated), "trailing blanks are dropped")
    call expect(count(data%codes(arm) == maxval(data%codes(arm))) == 5, "equal texts share a code")
    table = plateau_parse_csv(data%format("csv"))
    call expect(all(near(table%numbers("time"), data%numbers("time"))), "CSV keeps the numbers")
    call table%free()
    table = plateau_describe_options()
    call expect(table%text("name", 1) == "time", "the options are listed")
    call table%free()
    call expect(index(plateau_version(), ".") > 0, "there is a version")
  end subroutine

  subroutine check_predictions()
    type(plateau_options) :: question
    type(plateau_scorer) :: scorer
    real(real64) :: survival(2), lower(2), upper(2)
    integer :: statuses(2)
    call question%set("times", [1.5_real64, 5.0_real64])
    call question%set("level", 0.9_real64)
    call question%set("intervals", .true.)
    call question%set("threads", 1)
    table = model%predict(data, question)
    scorer = model%scorer(question)
    call expect(scorer%input_name(scorer%input_count()) == arm, "inputs count from 1")
    call expect(scorer%output_count() == 2, "there is a result for each time")
    call scorer%score([scorer%level(1, treated)], survival, statuses, lower, upper)
    call expect(near(survival(2), 0.6_real64), "survival levels off at the cure fraction")
    associate (limits => table%numbers("lower"))
      call expect(all(near(limits(19:), lower)) .and. all(upper > lower), "the scorer agrees")
    end associate
    call scorer%score(scorer%read_fields([arm], ["c"]), survival, statuses)
    call expect(all(statuses == plateau_row_unknown_level), "an unknown level is marked")
    call scorer%score([0.0_real64], survival, statuses(:1), status=status)
    call expect(status == plateau_error_argument, "a short array is refused")
    call scorer%free()
    call table%free()
    call question%free()
  end subroutine

  subroutine check_saving()
    type(plateau_model) :: copies(2)
    call model%save("modèle 🩺.json   ")
    copies = [plateau_load("modèle 🩺.json"), plateau_load_from_text(model%save_to_text())]
    call expect(copies(1)%summary("json") == model%summary("json"), "a file keeps the model")
    call expect(copies(2)%summary() == model%summary(), "a text keeps the model")
    call copies%free()
  end subroutine

  subroutine check_parametric()
    type(plateau_options) :: family
    type(plateau_model) :: models(4)
    type(plateau_table) :: results(6), none
    call family%set("latency_model", "exponential")
    models(1) = plateau_fit(data, family)
    call family%set("incidence", "`" // arm // "`")
    models(2) = plateau_fit(data, family)
    models(3) = models(1)%with_coefficients([0.0_real64, 0.0_real64])
    call family%set("incidence", "")
    call family%set("fixed", "cure = 0.25, latency:(Intercept) = 0")
    models(4) = plateau_specify(none, family)
    results = [plateau_likelihood_ratio(models(1), models(2)), models(1)%draw(), &
               models(3)%likelihood(data), models(4)%predict(data), plateau_compare(data), &
               models(1)%table("coefficients")]
    call expect(all(near(results(1)%numbers("df"), 1.0_real64)), "the test has one df")
    call expect(results(2)%row_count() == 1000, "there are 1000 draws")
    call expect(all(near(results(3)%numbers("loglik"), 10 * log(0.5_real64) - 10 &
                         + 5 * log(1 + exp(-9.0_real64)))), "the likelihood is the formula's")
    call expect(all(near(results(4)%numbers("estimate"), 0.25_real64)), "the cure is as specified")
    call expect(results(5)%row_count() == 14, "14 models are compared")
    call expect(results(6)%text("part", 2) == "latency", "the coefficients are listed")
    call results%free()
    call family%free()
    call none%add_numbers("x", [1.0_real64, 2.0_real64])
    table = models(1)%simulate(none)
    call expect(table%row_count() == 2, "each row is simulated")
    call table%free()
    call none%free()
    call models%free()
  end subroutine

  subroutine check_analyses()
    type(plateau_options) :: twenty
    type(plateau_table) :: results(4)
    type(plateau_model) :: merged
    call twenty%set("bootstrap", 20)
    results = [plateau_analyse("follow_up", data=data), plateau_evaluate(model, data), &
               plateau_evaluate_pair(model, model, data), &
               plateau_analyse("bootstrap", model, data, twenty)]
    merged = plateau_with_replicates(model, results(4))
    call expect(all(near(results(1)%numbers("plateau"), 0.5_real64)), "half are on the plateau")
    call expect(results(2)%text("metric", 1) == "brier", "the metrics are listed")
    call expect(results(3)%row_count() == results(2)%row_count(), "and so are their differences")
    call expect(index(merged%summary(), "20 bootstrap") > 0, "replicates are merged")
    call expect(index(plateau_plot("nomogram", model), "<svg") == 1, "a plot is SVG")
    call expect(index(plateau_report(model, data), treated) > 0, "the report names the levels")
    call merged%free()
    call results%free()
    call twenty%free()
  end subroutine

  subroutine check_failures()
    call options%set("lnik", "logit", status)
    call expect(status == plateau_error_option, "a misspelt option is refused")
    call expect(index(plateau_last_error(), "link") > 0, "its neighbour is named")
    call options%set("life_table", data)
    call options%set("life_table", "")
    call data%add_matrix(["x"], reshape([(1.0_real64, row=1, 20)], [10, 2]), status)
    call expect(status == plateau_error_argument, "a matrix needs all its names")
    call expect(index(plateau_last_error(), "each name") > 0, "and the message says so")
    call expect(size(data%numbers("absent", status)) == 0, "an absent column gives no numbers")
    call expect(status == plateau_error_data, "and a status")
    call model%free()
    call model%free()
    table = model%predict(data, status=status)
    call expect(status == plateau_error_argument, "a freed model is refused")
    latest = -1
    stop_at = 0
    call options%set_progress(watch)
    model = plateau_fit(data, options, status)
    call expect(status == plateau_cancelled, "the callback cancels")
  end subroutine
end program client
