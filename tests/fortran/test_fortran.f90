! usage: test_fortran cpu|gpu SNAPSHOT
program test_fortran
  use ocotillo
  implicit none

  interface
    integer(c_int) function label(grid, a, err) bind(c)
      import
      type(oco_grid), value :: grid
      type(oco_view), value :: a
      type(oco_error), intent(inout) :: err
    end function
    integer(c_int) function read_back(path, name, field, variable, t, err) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*), name(*)
      type(oco_field), value :: field
      integer(c_int), value :: variable
      real(c_double), intent(out) :: t
      type(oco_error), intent(inout) :: err
    end function
    subroutine struct_sizes(sizes) bind(c)
      import
      integer(c_size_t), intent(out) :: sizes(5)
    end subroutine
  end interface

  type(oco_error) :: err
  type(oco_grid_options) :: options
  type(oco_grid) :: grid
  type(oco_geometry) :: geometry
  character(256) :: backend, path
  logical :: on_gpu

  call get_command_argument(1, backend)
  call get_command_argument(2, path)
  on_gpu = backend == "gpu"
  call oco_initialize()
  options = oco_grid_options(cells=[9, 5, 4], periodic=[.true., .false., .false.], ghosts=2, &
                             backend=merge(OCO_BACKEND_AUTO, OCO_BACKEND_CPU, on_gpu))
  call ok(oco_grid_create(options, grid, err))
  geometry = oco_grid_geometry(grid)
  if (on_gpu .and. geometry%backend /= OCO_BACKEND_GPU) then
    print *, "skipped: needs a GPU"
  else
    call structs_match_c()
    call a_kernel_fills_a_host_array()
    call a_kernel_fills_a_section_of_a_field()
    call wrong_arrays_are_refused()
    call fields_are_exchanged_reduced_and_saved()
    print *, "passed"
  end if
  call oco_grid_destroy(grid)
  call oco_finalize()

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop "failed: "//what
  end subroutine

  subroutine ok(status)
    integer, intent(in) :: status
    if (status /= OCO_OK) error stop oco_message(err)
  end subroutine

  subroutine refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call expect(status == OCO_ERR_INPUT .and. index(oco_message(err), words) > 0, words//" in: "//oco_message(err))
  end subroutine

  !> Whether a(i, j, k) is 10000 i + 100 j + k, with i counted from `first` round the periodic axis.
  logical function labelled(a, first)
    real(c_double), intent(in) :: a(0:, 0:, 0:)
    integer, intent(in) :: first
    integer :: i, j, k
    labelled = size(a) > 0
    do k = 0, size(a, 3) - 1
      do j = 0, size(a, 2) - 1
        labelled = labelled .and. all(a(:, j, k) == [(10000*modulo(first + i, 9) + 100*j + k, i=0, size(a, 1) - 1)])
      end do
    end do
  end function

  subroutine structs_match_c()
    integer(c_size_t) :: sizes(5)
    type(oco_view) :: view
    type(oco_fill) :: fill
    call struct_sizes(sizes)
    call expect(all(sizes == [c_sizeof(err), c_sizeof(view), c_sizeof(options), c_sizeof(geometry), c_sizeof(fill)]), &
                "sizes of structs")
  end subroutine

  subroutine a_kernel_fills_a_host_array()
    real(c_double), target :: a(7, -2:3, 5)
    real(c_double) :: total, least
    integer(c_int32_t), target :: counts(4) = [3, -1, 4, 1]
    type(oco_view) :: view
    call ok(oco_view_of(a, view, err, rank=3, type=OCO_DOUBLE, backend=OCO_BACKEND_CPU))
    call ok(label(oco_grid(), view, err))
    call expect(labelled(a, 0), "whole array")

    a = -1
    call ok(oco_view_of(a(7:1:-2, 0:3, 1:5:2), view, err))
    call ok(label(oco_grid(), view, err))
    call expect(labelled(a(7:1:-2, 0:3, 1:5:2), 0) .and. count(a >= 0) == 4*4*3, "strided section")

    call ok(oco_view_of(counts, view, err))
    call ok(oco_reduce(view, err, sum=total, minimum=least))
    call expect(total == 7 .and. least == -1, "reduction of a view")
  end subroutine

  subroutine a_kernel_fills_a_section_of_a_field()
    type(oco_field) :: field
    real(c_double), pointer :: u(:, :, :, :)
    real(c_float), pointer :: single(:, :, :, :)
    real(c_double), target :: a(3, 5, 4)
    type(oco_view) :: section, copy
    call ok(oco_field_create(grid, field, err, variables=2, ghosts=1, value=-1d0))
    call refused(oco_field_pointer(field, single, err), "the field is real(c_double)")
    call ok(oco_field_pointer(field, u, err))
    call ok(oco_view_of(u(0:2, 4:0:-2, 0:3, 1), section, err, backend=geometry%backend))
    call ok(label(oco_grid(), section, err))
    call ok(oco_view_of(u(0:2, 0:4, 0:3, 1), section, err))
    call ok(oco_view_of(a, copy, err))
    call ok(oco_view_copy(copy, section, err))
    call expect(labelled(a(:, 5:1:-2, :), 0) .and. all(a(:, 2:4:2, :) == -1), "section of a field")
    if (on_gpu) call refused(oco_view_of(u(:, :, :, 0), section, err, backend=OCO_BACKEND_CPU), "in device memory")
    call oco_field_destroy(field)
  end subroutine

  subroutine wrong_arrays_are_refused()
    real(c_float), target :: flat(2, 2), deep(1, 1, 1, 1)
    complex, target :: waves(2)
    type(oco_view) :: view
    call refused(oco_view_of(flat, view, err, rank=3), "has rank 2, but rank 3")
    call refused(oco_view_of(deep, view, err), "has rank 4")
    call refused(oco_view_of(flat, view, err, type=OCO_DOUBLE), "is real(c_float), but real(c_double)")
    call refused(oco_view_of(waves, view, err), "reals or integers")
    call refused(oco_view_of(flat, view, err, backend=OCO_BACKEND_GPU), "in host memory")
    call ok(oco_view_of(flat, view, err))
    call refused(label(oco_grid(), view, err), "float")
  end subroutine

  subroutine fields_are_exchanged_reduced_and_saved()
    type(oco_field) :: field
    real(c_double), pointer :: u(:, :, :, :)
    real(c_double) :: total, most, t
    integer :: first, nx
    first = int(geometry%part%lo(1))
    nx = int(geometry%part%hi(1)) - first
    call ok(oco_field_create(grid, field, err, ghosts=2, faces=[0, OCO_FACE_X + OCO_FACE_Z, 0], value=1d0, managed=.true.))
    call ok(oco_field_pointer(field, u, err))
    call expect(all(lbound(u) == [-2, -2, -2, 0]) .and. all(ubound(u) == [nx + 2, 6, 6, 2]), "bounds of a field")

    call ok(label(grid, oco_field_view(field, 0), err))
    call ok(oco_field_exchange_begin(field, err))
    call ok(oco_field_exchange_end(field, err))
    call ok(oco_field_fill_boundary(field, 1, err, upper=[oco_fill(OCO_FILL_ODD)]))
    call expect(labelled(u(-2:nx + 1, 0:4, 0:3, 0), first - 2), "ghosts")
    call expect(all(u(0, 5:6, 0, 0) == -u(0, 4:3:-1, 0, 0)) .and. all(u(0, -2:-1, 0, 0) == 1), "boundary")

    call ok(oco_reduce(field, 0, err, sum=total, maximum=most))
    call expect(total == 9*5*4*40201.5d0 .and. most == 80403, "reduction of cells")
    call ok(oco_reduce(field, 1, err, sum=total))
    call expect(total == 9*5*5, "each face counts once")
    call refused(oco_reduce(field, 3, err, sum=total), "no variable 3")

    call ok(oco_snapshot_write(grid, path, [oco_named_field("ones", field, 2), oco_named_field("a", field)], err, 0.5d0))
    call ok(read_back(trim(path)//c_null_char, "a"//c_null_char, field, 2, t, err))
    call expect(labelled(u(0:nx - 1, 0:4, 0:3, 2), first) .and. t == 0.5d0, "snapshot")
    call oco_field_destroy(field)
  end subroutine
end program
