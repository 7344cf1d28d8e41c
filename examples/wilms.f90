! Fits a Cox mixture cure model to relapse after Wilms tumour, and predicts for three children.
program wilms
  use, intrinsic :: iso_fortran_env, only: real64
  use plateau
  implicit none

  type(plateau_table) :: data, children, predictions
  type(plateau_options) :: fitting, five_years
  type(plateau_model) :: model
  character(4096) :: path
  integer :: child

  call get_command_argument(1, path)
  data = plateau_read_csv(path)
  call fitting%set("time", "edrel")
  call fitting%set("event", "rel")
  call fitting%set("incidence", "factor(histol) + factor(stage) + I(age / 12)")
  call fitting%set("latency", "factor(histol) + I(age / 12)")
  model = plateau_fit(data, fitting)
  print "(a)", model%summary()

  call children%add_matrix([character(6) :: "histol", "stage", "age"], &
                           reshape([real(real64) :: 1, 1, 2, 1, 4, 4, 24, 60, 60], [3, 3]))
  call five_years%set("times", 1826)
  predictions = model%predict(children, five_years)
  associate (survival => predictions%numbers("estimate"))
    print "('child ', i0, ': ', f14.12)", (child, survival(child), child=1, size(survival))
  end associate

  call predictions%free()
  call five_years%free()
  call children%free()
  call model%free()
  call fitting%free()
  call data%free()
end program wilms
